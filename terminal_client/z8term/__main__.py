from terminal_client.z8term import main

main()
