"""Small programs that the benchmarks run and time in processes of their own."""
