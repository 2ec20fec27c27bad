/* The program's commands, in the order of its help. COMMAND(x) is cli_x_command, in x.c. */
COMMAND(new)
COMMAND(check)
COMMAND(sim)
COMMAND(console)
COMMAND(serve)
COMMAND(level)
COMMAND(test)
COMMAND(help)
