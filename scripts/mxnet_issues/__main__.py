from mxnet_issues.cli import main

raise SystemExit(main())
