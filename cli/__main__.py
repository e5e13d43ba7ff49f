from partwise.cli.main import main

main(prog_name="partwise")
