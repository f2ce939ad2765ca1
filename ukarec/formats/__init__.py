"""The formats that games come in. Each reader module has `recognises` and `read`, both of (source, options)."""
