"""The classifiers that partwise is compared with. They run in an environment of their own."""
