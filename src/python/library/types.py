FunctionType = LambdaType = type(lambda: None)
GeneratorType = type(item for item in ())
NoneType = type(None)


class SimpleNamespace:
    __message_name__ = "types.SimpleNamespace"

    def __init__(self, /, **attributes):
        vars(self).update(attributes)

    def __repr__(self):
        return f"namespace({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def __eq__(self, other):
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented


def MethodType(function, instance):
    return function.__get__(instance)
