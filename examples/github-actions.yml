# Copy to .github/workflows/surefoot.yml. It shows Surefoot's findings in pull requests, and fails
# if a function is refuted. Set the repository variable SUREFOOT_URL to where Surefoot is cloned from.
name: Surefoot
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  surefoot:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - name: Install Surefoot
        env:
          SUREFOOT_URL: ${{ vars.SUREFOOT_URL }}
        run: |
          git clone --depth 1 "$SUREFOOT_URL" /opt/surefoot
          make -C /opt/surefoot install
      - name: Write compile_commands.json
        run: cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      # Status 3 means that nothing is refuted, but something is unknown.
      - name: Check
        run: surefoot check -p build --format sarif > surefoot.sarif || test $? = 3
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: surefoot.sarif
