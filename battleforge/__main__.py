from battleforge.cli import main

main()
