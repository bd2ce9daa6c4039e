"""Statistical models. Each fit gives a Posterior."""
