absolute_import = annotations = division = generator_stop = generators = None
nested_scopes = print_function = unicode_literals = with_statement = None
