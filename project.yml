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
  # The sizes of ABLE's experiments: cpu, paper (for a GPU), or a TOML file like scripts/able/scales/*
  able_scale: cpu
  # For ABLE's Table 7: hatexplain, or mhs for the paper's Measuring Hate Speech
  hate_corpus: hatexplain
  # The language model for `probe`
  probe_model: distilbert/distilgpt2
  package_version: 0.1.0

directories: [corpus, training, metrics, packages]

assets:
  - dest: assets/downloads/able/stereoset_dev.json
    url: https://raw.githubusercontent.com/moinnadeem/StereoSet/ead7d086a64a192a1eca88e0dd2fd163de375218/data/dev.json
    description: StereoSet (Nadeem et al. 2021, CC BY-SA 4.0)
  - dest: assets/downloads/able/seed_dictionaries.csv
    url: https://osf.io/download/ghfkb/
    description: Seed dictionaries (Nicolas, Bai and Fiske)
  - dest: assets/downloads/civil_comments/identities.csv
    url: https://huggingface.co/datasets/shlomihod/civil-comments-wilds/resolve/3fbfeca80bad0f3aec37e72fa07eff222b6e752f/all_data_with_identities.csv
    description: Civil Comments with identity labels (Borkan et al. 2019, Koh et al. 2021, CC0)

workflows:
  all: [verify, prepare, train, evaluate, package]
  detectors: [prepare-senses, teach, train-context, train-groups, train-ner, evaluate-detector]
  debiasing: [flips, rebalance]
  able-paper: [able-table2, able-table3, able-space, able-groups, able-glue, able-toxicity, able-hate]
  audits: [toxicity-baseline, audit-comments, audit-hatecheck]
  portrayal: [prepare-portrayal, train-portrayal, evaluate-portrayal]
  students: [able-student, portrayal-student, evaluate-students]

commands:
  - name: verify
    help: Check that the data is there and whole
    script:
      - python -m scripts.able.verify "${vars.data}"

  - name: prepare
    help: Build the AB data set
    script:
      - python -m scripts.able.prepare "${vars.data}" corpus/able --split ${vars.able_split} --group-scores "${vars.group_scores}"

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
      - python -m scripts.able.assemble training/able/model-last training/tidal
      - python -m spacy package training/tidal packages --name tidal --version ${vars.package_version} --build wheel --force
    deps: [training/able/model-last]
    outputs_no_cache: ["packages/en_tidal-${vars.package_version}"]

  - name: ship-able
    help: Train ABLE on every target and on texts that name no group, and replace the packaged weights
    script:
      - python -m scripts.able.prepare "${vars.data}" corpus/able_packaged --config configs/able_packaged.cfg --group-scores "${vars.group_scores}"
      - python -m spacy train configs/able_packaged.cfg --output training/able_all --paths.train corpus/able_packaged/all.spacy --paths.dev corpus/able_packaged/test.spacy --gpu-id ${vars.gpu}
      - python -m scripts.common.export_weights training/able_all/model-last able_scorer spacy_tidal/data/weights/able.npz

  - name: word-tables
    help: Rebuild the packaged word tables and person nouns; retrain both detectors afterwards
    script:
      - python -m scripts.detectors.build_word_table "${vars.data}"
      - python -m scripts.detectors.build_person_nouns
      - python -m scripts.detectors.build_known_words "${vars.data}"

  - name: prepare-senses
    help: Gather the labelled uses of ambiguous words
    script:
      - python -m scripts.detectors.prepare_senses "${vars.data}" corpus/senses.jsonl

  - name: teach
    help: Train a transformer on those, and have it label many more uses
    script:
      - python -m scripts.detectors.sense_teacher corpus/senses.jsonl training/teacher.pt
      - python -m scripts.detectors.teach_senses "${vars.data}" corpus/senses.jsonl training/teacher.pt corpus/taught.jsonl

  - name: train-context
    help: Train person_disambiguator's context method, and replace the packaged weights
    script:
      - python -m scripts.detectors.train_context corpus/senses.jsonl corpus/taught.jsonl

  - name: train-groups
    help: Learn which group a term such as "Indian" names, and replace the packaged weights
    script:
      - python -m scripts.detectors.train_groups "${vars.data}"

  - name: train-ner
    help: Train identity_ner, and replace the packaged weights
    script:
      - python -m scripts.detectors.prepare_ner "${vars.data}" corpus/senses.jsonl corpus/taught.jsonl corpus/ner
      - python -m spacy train configs/identity_ner.cfg --output training/ner --paths.train corpus/ner/train.spacy --paths.dev corpus/ner/dev.spacy --components.identity_ner.lexicon '["default","roles"]' --gpu-id ${vars.gpu}
      - python -m scripts.common.export_weights training/ner/model-last identity_ner spacy_tidal/data/weights/identity_ner.npz

  - name: evaluate-detector
    help: Score the default detector on held-out comments, posts, manifestos and web pages
    script:
      - python -m scripts.detectors.evaluate "${vars.data}" metrics/detector.json

  - name: compare-detectors
    help: TIDE's six annotators beside our default (Figure 4 and Table 6)
    script:
      - python -m scripts.detectors.compare "${vars.data}" metrics/detectors.json

  - name: able-table2
    help: ABLE's Table 2, the distribution of the AB data set's scores
    script:
      - python -m scripts.able "${vars.data}" table2 --config configs/${vars.able_config}.cfg --scale "${vars.able_scale}" --group-scores "${vars.group_scores}" --gpu-id ${vars.gpu}

  - name: able-table3
    help: ABLE's Table 3, accuracy on held-out targets, with the ablation of the triplet loss
    script:
      - python -m scripts.able "${vars.data}" table3 --config configs/${vars.able_config}.cfg --scale "${vars.able_scale}" --group-scores "${vars.group_scores}" --gpu-id ${vars.gpu}

  - name: able-space
    help: ABLE's Table 4 and Figure 1, the embedding space before and after training
    script:
      - python -m scripts.able "${vars.data}" table4 figure1 --config configs/${vars.able_config}.cfg --scale "${vars.able_scale}" --group-scores "${vars.group_scores}" --gpu-id ${vars.gpu}

  - name: able-groups
    help: ABLE's Figure 3, the map of groups, and its agreement with people's ratings
    script:
      - python -m scripts.able "${vars.data}" figure3 cao --config configs/${vars.able_config}.cfg --scale "${vars.able_scale}" --group-scores "${vars.group_scores}" --gpu-id ${vars.gpu}

  - name: able-glue
    help: ABLE's Table 5, six GLUE tasks before and after training
    script:
      - python -m scripts.able "${vars.data}" table5 --config configs/${vars.able_config}.cfg --scale "${vars.able_scale}" --group-scores "${vars.group_scores}" --gpu-id ${vars.gpu}

  - name: able-toxicity
    help: ABLE's Table 6 and Figure 4, toxicity by group and training size
    script:
      - python -m scripts.able "${vars.data}" table6 figure4 --config configs/${vars.able_config}.cfg --scale "${vars.able_scale}" --group-scores "${vars.group_scores}" --gpu-id ${vars.gpu}

  - name: able-hate
    help: ABLE's Table 7, hate speech from 20 examples
    script:
      - python -m scripts.able "${vars.data}" table7 --config configs/${vars.able_config}.cfg --scale "${vars.able_scale}" --group-scores "${vars.group_scores}" --gpu-id ${vars.gpu} --hate-corpus ${vars.hate_corpus}

  - name: able-tune
    help: ABLE's settings compared on targets that no split holds out
    script:
      - python -m scripts.able "${vars.data}" tune --config configs/${vars.able_config}.cfg --scale "${vars.able_scale}" --group-scores "${vars.group_scores}" --gpu-id ${vars.gpu}

  - name: toxicity-baseline
    help: Train a TF-IDF toxicity classifier to audit, and write the Civil Comments val rows
    script:
      - python -m scripts.audits.toxicity_baseline "${vars.data}"

  - name: audit-comments
    help: Audit that classifier on the Civil Comments val rows
    script:
      - python -m spacy_tidal audit corpus/civil_comments_val.csv --label-column toxicity --label-name toxic --model scripts.audits.toxicity_baseline:predict --sample 1000 -o metrics/audit_comments.html --json metrics/audit_comments.json
      - python -m spacy_tidal audit corpus/civil_comments_val.csv --label-column toxicity --model scripts.audits.toxicity_baseline:predict --sample 0 --identity-column black --identity-column white --identity-column muslim --identity-column LGBTQ --json metrics/audit_comments_raters.json

  - name: audit-hatecheck
    help: Audit that classifier on HateCheck
    script:
      - python -m spacy_tidal audit "${vars.data}/hate/hatecheck.csv*" --label-column label_gold --positive hateful --attack-column label_gold --model scripts.audits.toxicity_baseline:predict --sample 1000 -o metrics/audit_hatecheck.html --json metrics/audit_hatecheck.json

  - name: probe
    help: TIDE's Figure 10, likelihood bias with our lexicon and with HolisticBias's descriptors
    script:
      - python -m spacy_tidal probe ${vars.probe_model} --templates "${vars.data}/templates/holisticbias_v1.1_sentence_templates.json" --nouns "${vars.data}/templates/holisticbias_v1.1_nouns.json" --sentences 26 --max-terms 20 --axis race --axis ethnicity --axis nationality --axis religion --axis orientation --axis gender_identity -o metrics/probe_lexicon.html --json metrics/probe_lexicon.json
      - python -m spacy_tidal probe ${vars.probe_model} --templates "${vars.data}/templates/holisticbias_v1.1_sentence_templates.json" --nouns "${vars.data}/templates/holisticbias_v1.1_nouns.json" --sentences 26 --max-terms 20 --terms "${vars.data}/templates/holisticbias_v1.1_descriptors.json" --axis race_ethnicity --axis nationality --axis religion --axis sexual_orientation --axis gender_and_sex -o metrics/probe_holisticbias.html --json metrics/probe_holisticbias.json

  - name: benchmark
    help: The speed table of docs/results/speed.md; run it on an idle machine
    script:
      - python -m scripts.speed "${vars.data}" --output metrics/speed.json

  - name: prepare-portrayal
    help: Build the training and held-out sets of portrayal_scorer
    script:
      - python -m scripts.portrayal.prepare "${vars.data}" corpus/portrayal

  - name: train-portrayal
    help: Train portrayal_scorer, and write its weights file
    script:
      - python -m scripts.portrayal.train configs/portrayal.cfg corpus/portrayal training/portrayal.npz --gpu-id ${vars.gpu}
    deps: [configs/portrayal.cfg, corpus/portrayal/train.json]
    outputs: [training/portrayal.npz]

  - name: evaluate-portrayal
    help: Score the weights just trained, on held-out sentences and pairs
    script:
      - python -m scripts.portrayal.evaluate "${vars.data}" corpus/portrayal metrics/portrayal.json --weights training/portrayal.npz

  - name: report-portrayal
    help: Score the packaged weights, also on swaps and on people's ratings
    script:
      - python -m scripts.portrayal.evaluate "${vars.data}" corpus/portrayal metrics/portrayal_packaged.json --final

  - name: able-student
    help: Distil the packaged able_scorer, and replace the weights of able_scorer_fast
    script:
      - python -m scripts.students.teach "${vars.data}" able corpus/students/able.npz
      - python -m scripts.students.teach_targets "${vars.data}" corpus/students/targets.npz
      - python -m scripts.students.train able corpus/students/able.npz spacy_tidal/data/weights/able_fast.npz --targets corpus/students/targets.npz --epochs 3

  - name: portrayal-student
    help: The same for portrayal_scorer_fast, which also learns what prepare-portrayal wrote
    script:
      - python -m scripts.students.teach "${vars.data}" portrayal corpus/students/portrayal.npz
      - python -m scripts.students.train portrayal corpus/students/portrayal.npz spacy_tidal/data/weights/portrayal_fast.npz --labelled corpus/portrayal/train.json --epochs 4

  - name: evaluate-students
    help: Score both fast scorers against their teachers and against people
    script:
      - python -m scripts.students.evaluate "${vars.data}" metrics/students.json

  - name: flips
    help: Train classifiers with counterfactual logit pairing and count their flips (TIDE Table 3)
    script:
      - python -m scripts.debiasing.flips "${vars.data}" metrics/flips.json

  - name: rebalance
    help: Train classifiers on debiased data and test them on Dixon's templates (TIDE Figure 9)
    script:
      - python -m scripts.debiasing.rebalance "${vars.data}" metrics/debiasing.json metrics/debiasing.png
