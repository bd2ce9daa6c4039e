"""The web app: one Django project that runs judging events. All ranking and dealing is the library's."""
