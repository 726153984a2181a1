# A command line with subcommands, and a script that asks whether it runs in a notebook.
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--seed", type=int, default=0)
commands = parser.add_subparsers(dest="command", help="what to do")
train = commands.add_parser("train", aliases=["fit"], help="learn")
train.add_argument("--epochs", type=int, default=3)
train.set_defaults(saves=True)
commands.add_parser("test").add_argument("split")
for words in ([], ["train"], ["--seed", "4", "fit", "--epochs", "9"], ["test", "dev"]):
    print(parser.parse_args(words))

try:
    get_ipython()
except NameError as error:
    print(error)
