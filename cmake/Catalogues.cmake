# The message catalogues of assets/locales.
