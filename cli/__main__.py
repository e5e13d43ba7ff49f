from partwise.cli.main import run

run()
