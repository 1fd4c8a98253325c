title: spacy_tidal
description: >
  Trains, evaluates and packages the components, and repeats the papers' experiments.
  To change a variable, name the directory too: `spacy project run all . --vars.data FOLDER`.

vars:
  # A folder laid out as assets/README.md describes. `spacy project assets` fills the default one.
  data: assets/downloads
  gpu: -1
  # able_small, able_bert or able_roberta
  able_config: able_small
  # The seed that picks ABLE's 10 held-out targets
  able_split: 0
  # Stands in for Koch et al.'s table. Name your own here.
  group_scores: spacy_tidal/data/able/group_scores.csv
  package_version: 0.1.0

directories: [corpus, training, metrics, packages]

assets:
  - dest: assets/downloads/able/stereoset_dev.json
    url: https://raw.githubusercontent.com/moinnadeem/StereoSet/master/data/dev.json
    description: StereoSet (Nadeem et al. 2021, CC BY-SA 4.0)
  - dest: assets/downloads/able/seed_dictionaries.csv
    url: https://osf.io/download/ghfkb/
    description: Seed dictionaries (Nicolas, Bai and Fiske)
  - dest: assets/downloads/civil_comments/identities.csv
    url: https://huggingface.co/datasets/shlomihod/civil-comments-wilds/resolve/main/all_data_with_identities.csv
    description: Civil Comments with identity labels (Borkan et al. 2019, Koh et al. 2021, CC0)

workflows:
  all: [verify, prepare, train, evaluate, package]

commands:
  - name: verify
    help: Check that the data is there and whole
    script:
      - python -m scripts.verify_assets "${vars.data}"

  - name: prepare
    help: Build the AB data set
    script:
      - python -m scripts.prepare_able "${vars.data}" corpus/able --split ${vars.able_split} --group-scores "${vars.group_scores}"

  - name: train
    help: Train ABLE on all targets but the held-out ones
    script:
      - python -m spacy train configs/${vars.able_config}.cfg --output training/able --paths.train corpus/able/train.spacy --paths.dev corpus/able/test.spacy --gpu-id ${vars.gpu}
    deps: ["configs/${vars.able_config}.cfg", corpus/able/train.spacy]
    outputs: [training/able/model-last]

  - name: evaluate
    help: Score ABLE on the held-out targets
    script:
      - python -m spacy benchmark accuracy training/able/model-last corpus/able/test.spacy --output metrics/able.json --gpu-id ${vars.gpu}
    deps: [training/able/model-last, corpus/able/test.spacy]
    outputs: [metrics/able.json]

  - name: package
    help: Build a wheel of the detector with the trained ABLE model, which loads as en_tidal
    script:
      - python -m scripts.assemble_pipeline training/able/model-last training/tidal
      - python -m spacy package training/tidal packages --name tidal --version ${vars.package_version} --build wheel --force
    deps: [training/able/model-last]
    outputs_no_cache: ["packages/en_tidal-${vars.package_version}"]

  - name: ship-able
    help: Train ABLE on every target, and replace the packaged weights
    script:
      - python -m spacy train configs/able_small.cfg --output training/able_all --paths.train corpus/able/all.spacy --paths.dev corpus/able/test.spacy --gpu-id ${vars.gpu}
      - python -m scripts.export_weights training/able_all/model-last able_scorer spacy_tidal/data/weights/able.npz
