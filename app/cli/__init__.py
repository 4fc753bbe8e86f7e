"""The command line: a thin face on the actions. Nothing heavy is imported until a command runs."""
