"""The web app: routes and forms over `ukarec.app`. It holds no rules and no SQL."""
