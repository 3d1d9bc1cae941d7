from raysmith_launcher import main

main()
