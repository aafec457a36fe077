from pta_site.cli import main

main()
