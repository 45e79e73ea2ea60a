"""Results that are looked up, in place of running a model."""
