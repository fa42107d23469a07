# The score of record with no Linux machine. docs/repositories.md says how to set it up.
name: Ocena

on:
  workflow_dispatch:
  schedule:
    - cron: "23 0 * * *"  # only if the variable OCENA_CO_NOC is "tak"

permissions: {}

concurrency: ocena

env:
  PYTHON: ${{ vars.OCENA_PYTHON || '3.13' }}  # no older than the students' own

jobs:
  pobierz:
    if: github.event_name != 'schedule' || vars.OCENA_CO_NOC == 'tak'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    outputs:
      wyniki: ${{ steps.restore.outputs.wyniki }}
    steps:
      - name: Tylko w prywatnym repozytorium
        env:
          VISIBILITY: ${{ github.event.repository.visibility }}
        run: |
          [ "$VISIBILITY" = private ] || { echo "::error::Oceny to dane osobowe, a to repozytorium nie jest prywatne."; exit 1; }
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ env.PYTHON }}
      - name: Instalacja
        run: python -m pip install --quiet -e .
      - id: restore
        name: Poprzednie wyniki
        run: |
          pobrania=$(bash .github/branch.sh restore ocena/pobrania "$RUNNER_TEMP/prace/.kata")
          wyniki=$(bash .github/branch.sh restore ocena/wyniki "$RUNNER_TEMP/wyniki")
          printf '%s\n' "pobrania=$pobrania" "wyniki=$wyniki" >>"$GITHUB_OUTPUT"
      # A repository that fails is named here and flagged in the results, and stops no other.
      - name: Pobranie
        env:
          KATA_TOKEN: ${{ secrets.KATA_TOKEN }}
          GIT_CONFIG_COUNT: 1
          GIT_CONFIG_KEY_0: credential.${{ github.server_url }}.helper
          GIT_CONFIG_VALUE_0: '!f() { echo username=x-access-token; echo "password=$KATA_TOKEN"; }; f'
        run: |
          mkdir "$RUNNER_TEMP/kurs" && git archive HEAD | tar -x -C "$RUNNER_TEMP/kurs" && cd "$RUNNER_TEMP/kurs"
          python -m kata repo pobierz ../prace --lista=lista.csv || {
            [ $? = 1 ] && echo "::warning::Części repozytoriów nie udało się pobrać."
          }
      - name: Zapis pobrań
        env:
          PARENT: ${{ steps.restore.outputs.pobrania }}
        run: |
          bash .github/branch.sh save ocena/pobrania "$RUNNER_TEMP/prace/.kata" "$PARENT"
          tar -cf wejscie.tar -C "$RUNNER_TEMP" kurs prace wyniki
      - uses: actions/upload-artifact@v7
        with:
          name: wejscie
          path: wejscie.tar
          retention-days: 1

  # It runs students' code, so it has no permission, no secret and no checkout.
  ocen:
    needs: pobierz
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: wejscie
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ env.PYTHON }}
      - name: Instalacja
        run: tar -xf wejscie.tar && python -m pip install --quiet -e ./kurs
      - name: Ocena
        working-directory: kurs
        run: |
          pause=$(python -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$pause"
          trap 'echo "::$pause::"' EXIT
          python -m kata ocen ../prace --do ../wyniki --lista=lista.csv
      - if: ${{ !cancelled() }}
        name: Wyniki
        run: test -f wyniki/dziennik.sqlite && tar -cf wyniki.tar wyniki
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: wyniki
          path: wyniki.tar
          retention-days: 1

  zapisz:
    needs: [pobierz, ocen]
    if: ${{ !cancelled() && needs.pobierz.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: wyniki
      - name: Zapis wyników
        env:
          PARENT: ${{ needs.pobierz.outputs.wyniki }}
        run: |
          tar -xf wyniki.tar -C "$RUNNER_TEMP" --exclude=.git wyniki
          bash .github/branch.sh save ocena/wyniki "$RUNNER_TEMP/wyniki" "$PARENT"
