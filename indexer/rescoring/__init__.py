"""Re-scoring: works out what each page should hold, compares, and writes the difference."""
