from roomy_cli.main import app

app(prog_name="roomy")
