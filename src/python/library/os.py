"""Only the environment, which snippets set before they import a library. There are no files."""

environ = {}
getenv = environ.get
