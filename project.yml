title: spacy-targetsent
description: >-
  Reproduces the docs' tables (`all`, `full`, `large`) and rebuilds the models (`release`).
  See docs/reproducing.md.

vars:
  # Each variant of the tagger is tested on this fold in `all`, and over a transformer in `full`.
  fold: 1
  spancat_steps: 300
  english_base: FacebookAI/roberta-base
  multilingual_base: FacebookAI/xlm-roberta-base
  teacher_epochs: 2
  further_texts: 150000
  student_steps: 7700
  release: runs/release
  dev: python -m spacy_targetsent dev
  run: python -m experiments

directories: [runs/package]

workflows:
  all:
    - fetch
    - fingerprint
    - convert
    - tagger-variants
    - train-tagger
    - train-spancat
    - evaluate-trained
    - package
    - behaviour
    - faithfulness
    - tuning-gains
    - score
    - adapting
    - benchmark
    - tagger-speed
    - timings
    - interfaces
    - report-quality
    - docs
  full:
    - fetch
    - fingerprint
    - tagger-folds
    - tagger-risk-folds
    - tagger-encoders
    - tagger-transformers
    - adapt-paper
    - adapt-growth
    - docs-full
  large:
    - fetch
    - fingerprint
    - get-large
    - score-large
    - benchmark-large
    - docs-large
  release:
    - fetch
    - fingerprint
    - teach
    - export-teacher
    - label
    - distil
    - export
    - evaluate-release

commands:
  # Not `spacy project assets`, which succeeds even if a file is missing or corrupt.
  - name: fetch
    help: Get and verify the public data, and find the texts of the labelled posts in it
    script:
      - ${vars.dev} fetch assets/data.jsonl data
      - ${vars.dev} recover assets/labels data
    deps: [assets/data.jsonl, assets/labels]
    outputs: [data]

  # A step cannot depend on a folder of source itself, because Python's byte code in it changes.
  - name: fingerprint
    help: Hash the source and the weights, so that any change runs the later steps again
    script:
      - ${vars.run} fingerprint runs/source.sha256
    outputs: [runs/source.sha256]
    no_skip: true

  - name: convert
    help: Write the corpora as DocBins, and count the rows that are left out
    script:
      - ${vars.run} record all runs/tables/all/corpora.md -- convert data runs/corpus
    deps: [data, runs/source.sha256]
    outputs: [runs/corpus, runs/tables/all/corpora.md]

  - name: tagger-variants
    help: Mitchell et al. 2013, on one fold for each variant of the tagger
    script:
      - >-
        ${vars.run} record all runs/tables/all/tagger-variants.md --
        mitchell data --output runs/mitchell --fold ${vars.fold} --summary
      - >-
        ${vars.run} record all runs/tables/all/tagger-risk.md --
        mitchell data --output runs/mitchell --fold ${vars.fold} --task sentiment
        --objective risk --summary
    deps: [data, runs/source.sha256]
    outputs:
      - runs/mitchell/resources-en.json
      - runs/tables/all/tagger-variants.md
      - runs/tables/all/tagger-risk.md

  - name: train-tagger
    help: Train target_tagger with spacy train
    script:
      - >-
        python -m spacy train configs/tagger_features.cfg --output runs/tagger
        --paths.train runs/corpus/mitchell-en/train.spacy
        --paths.dev runs/corpus/mitchell-en/dev.spacy
        --paths.resources runs/mitchell/resources-en.json
    deps:
      - configs/tagger_features.cfg
      - runs/corpus/mitchell-en
      - runs/mitchell/resources-en.json
      - runs/source.sha256
    outputs: [runs/tagger/model-best]

  - name: train-spancat
    help: Train target_spancat with spacy train
    script:
      - >-
        python -m spacy train configs/spancat_bundled.cfg --output runs/spancat
        --paths.train runs/corpus/mitchell-en/train.spacy
        --paths.dev runs/corpus/mitchell-en/dev.spacy
        --training.max_steps ${vars.spancat_steps}
    deps:
      - configs/spancat_bundled.cfg
      - runs/corpus/mitchell-en
      - runs/source.sha256
    outputs: [runs/spancat/model-best]

  - name: evaluate-trained
    help: Score those two pipelines with spacy evaluate
    script:
      - >-
        python -m spacy evaluate runs/tagger/model-best runs/corpus/mitchell-en/test.spacy
        --per-component --output runs/tagger/test.json
      - >-
        python -m spacy evaluate runs/spancat/model-best runs/corpus/mitchell-en/test.spacy
        --per-component --output runs/spancat/test.json
      - >-
        ${vars.run} record all runs/tables/all/trained.md --
        spacy-scores runs/tagger/test.json runs/spancat/test.json
    deps:
      - runs/corpus/mitchell-en
      - runs/tagger/model-best
      - runs/spancat/model-best
      - runs/source.sha256
    outputs: [runs/tables/all/trained.md]

  # spacy package would require spacy-targetsent, and pip would look for that name on PyPI, where
  # it is not this project's. The meta file gives the requirement a condition that never holds.
  - name: package
    help: Make a wheel of the trained tagger with spacy package, then install and load it
    script:
      # Even with --force, spacy package keeps an earlier run's README and built files.
      - python -c "import shutil; shutil.rmtree('runs/package/en_target_tagger-0.1.0', True)"
      - >-
        python -m spacy package runs/tagger/model-best runs/package
        --meta-path configs/package-meta.json --build wheel
      - >-
        python scripts/try_package.py
        runs/package/en_target_tagger-0.1.0/dist/en_target_tagger-0.1.0-py3-none-any.whl
    deps: [configs/package-meta.json, runs/tagger/model-best, scripts/try_package.py, runs/source.sha256]
    outputs: [runs/package/en_target_tagger-0.1.0/dist]

  - name: behaviour
    help: Score the bundled model on the behavioural test set
    script:
      - ${vars.run} record all runs/tables/all/behaviour.md -- behaviour assets/behaviour --test
    deps:
      - assets/behaviour
      - runs/source.sha256
    outputs: [runs/tables/all/behaviour.md]

  - name: faithfulness
    help: Check that the evidence words matter to the bundled model
    script:
      - ${vars.run} record all runs/tables/all/evidence.md -- faithfulness data --tweets 250
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/evidence.md]

  - name: tuning-gains
    help: Measure what targetsent train gains from 500 labelled tweets
    script:
      - ${vars.run} record all runs/tables/all/tuning-gains.md -- tuning-gains data
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/tuning-gains.md]

  - name: score
    help: Score the bundled model and VADER on every test set
    script:
      - ${vars.run} record all runs/tables/all/accuracy.md -- score data --test
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/accuracy.md]

  - name: adapting
    help: Score the default recipe of targetsent adapt beside the bundled model
    script:
      - ${vars.run} record all runs/tables/all/adapting.md -- adapt-results data --test
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/adapting.md]

  - name: benchmark
    help: Time the bundled model beside RoBERTa-base, and describe the machine
    script:
      - ${vars.run} record all runs/tables/all/speed.md -- benchmark data
      - ${vars.run} record all runs/tables/all/hardware.md -- hardware
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/speed.md, runs/tables/all/hardware.md]

  - name: tagger-speed
    help: Time the tagger's training and tagging
    script:
      - >-
        ${vars.run} record all runs/tables/all/tagger-speed.md --
        tagger-speed data --output runs/mitchell
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/tagger-speed.md]

  - name: timings
    help: Time every component and command, on up to 10,000 tweets
    script:
      - ${vars.run} record all runs/tables/all/timings.md -- timings data --size 10000
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/timings.md]

  - name: interfaces
    help: Time the bundled model through spaCy, the command line, pandas and Spark
    script:
      - ${vars.run} record all runs/tables/all/interfaces.md -- interfaces data
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/interfaces.md]

  - name: report-quality
    help: Score the report's themes and corrected intervals on the airline tweets
    script:
      - ${vars.run} record all runs/tables/all/report-quality.md -- report-quality data
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/all/report-quality.md]

  - name: docs
    help: Put the tables of `all` into the docs
    script:
      - ${vars.run} publish runs/tables/all docs
    no_skip: true

  - name: tagger-folds
    help: Mitchell et al. 2013, on nine folds for each language, task and strategy
    script:
      - >-
        ${vars.run} record full runs/tables/full/tagger-folds.md --
        mitchell data --output runs/mitchell
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/full/tagger-folds.md]

  - name: tagger-risk-folds
    help: The sentiment task on nine folds, trained by minimum risk
    script:
      - >-
        ${vars.run} record full runs/tables/full/tagger-risk-folds.md --
        mitchell data --output runs/mitchell --task sentiment --objective risk --gain
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/full/tagger-risk-folds.md]

  # One worker, so that the tweets go through the encoder once for all folds.
  - name: tagger-encoders
    help: The tagger with a frozen pretrained encoder, on nine folds for each language
    script:
      - >-
        ${vars.run} record full runs/tables/full/tagger-encoder-es.md --
        mitchell data --output runs/mitchell --task sentiment --strategy pipe --workers 1
        --lang es --encoder ${vars.multilingual_base} --gain
      - >-
        ${vars.run} record full runs/tables/full/tagger-encoder-en.md --
        mitchell data --output runs/mitchell --task sentiment --strategy pipe --workers 1
        --lang en --encoder ${vars.english_base} --epochs 6 --gain
    deps: [data, runs/source.sha256]
    outputs:
      - runs/tables/full/tagger-encoder-es.md
      - runs/tables/full/tagger-encoder-en.md

  - name: tagger-transformers
    help: The tagger over a transformer, in each language
    script:
      - >-
        ${vars.run} record full runs/tables/full/tagger-transformer-en.md --
        mitchell data --output runs/mitchell --task sentiment --strategy joint --fold ${vars.fold}
        --epochs 3 --workers 1 --lang en --transformer ${vars.english_base} --summary
      - >-
        ${vars.run} record full runs/tables/full/tagger-transformer-es.md --
        mitchell data --output runs/mitchell --task sentiment --strategy joint --fold ${vars.fold}
        --epochs 3 --workers 1 --lang es --transformer ${vars.multilingual_base} --summary
    deps: [data, runs/source.sha256]
    outputs:
      - runs/tables/full/tagger-transformer-en.md
      - runs/tables/full/tagger-transformer-es.md

  - name: adapt-paper
    help: Kaewpitakkun & Shirai 2016, on four targets of the paper's size
    script:
      - ${vars.run} record full runs/tables/full/adapt-paper.md -- adapt-paper data --test
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/full/adapt-paper.md]

  - name: adapt-growth
    help: Time targetsent adapt on 15,000 and on 150,000 tweets
    script:
      - ${vars.run} record full runs/tables/full/adapt-growth.md -- adapt-growth data
    deps: [data, runs/source.sha256]
    outputs: [runs/tables/full/adapt-growth.md]

  - name: docs-full
    help: Put the tables of `full` into the docs
    script:
      - ${vars.run} publish runs/tables/full docs
    no_skip: true

  - name: get-large
    help: Build the large model from its pretrained base and the bundled adapter
    script:
      - python -c "import shutil; shutil.rmtree('runs/large', True)"
      - python -m spacy_targetsent get-model large --output runs/large
    deps: [runs/source.sha256]
    outputs: [runs/large]

  - name: score-large
    help: Score the large model on every test set
    script:
      - >-
        ${vars.run} record large runs/tables/large/large-accuracy.md --
        score data --test --model runs/large
    deps: [data, runs/large, runs/source.sha256]
    outputs: [runs/tables/large/large-accuracy.md]

  - name: benchmark-large
    help: Time the large model beside RoBERTa-base
    script:
      - >-
        ${vars.run} record large runs/tables/large/large-speed.md --
        benchmark data --tweets 2400 --model runs/large
    deps: [data, runs/large, runs/source.sha256]
    outputs: [runs/tables/large/large-speed.md]

  - name: docs-large
    help: Put the tables of `large` into the docs
    script:
      - ${vars.run} publish runs/tables/large docs
    no_skip: true

  - name: teach
    help: Train the large model's adapter
    script:
      - >-
        ${vars.dev} teach ${vars.release}/teacher --data data --patterns assets/patterns --adapter
        --start ${vars.multilingual_base} --epochs ${vars.teacher_epochs} --batch-pieces 800
    deps: [data, assets/patterns, runs/source.sha256]
    outputs: ["${vars.release}/teacher"]

  - name: export-teacher
    help: Write the large model and its adapter, calibrated on the dev rows
    script:
      - >-
        ${vars.dev} export ${vars.release}/teacher ${vars.release}/large --data data
        --adapter ${vars.release}/large.safetensors
    deps: ["${vars.release}/teacher", data, runs/source.sha256]
    outputs: ["${vars.release}/large", "${vars.release}/large.safetensors"]

  - name: label
    help: Have the large model label the training texts and further ones
    script:
      - >-
        ${vars.dev} label ${vars.release}/transfer --teacher ${vars.release}/large
        --student bundled --data data --further ${vars.further_texts}
    deps: ["${vars.release}/large", data, runs/source.sha256]
    outputs: ["${vars.release}/transfer"]

  - name: distil
    help: Train the bundled model further, on the labels and the large model's opinions
    script:
      - >-
        ${vars.dev} distil ${vars.release}/transfer ${vars.release}/student --data data
        --patterns assets/patterns --start bundled --steps ${vars.student_steps}
        --learning-rate 1.5e-4 --embedding-rate 4e-4
    deps: ["${vars.release}/transfer", data, assets/patterns, runs/source.sha256]
    outputs: ["${vars.release}/student"]

  - name: export
    help: Write the student as an int8 model folder, calibrated on the dev rows
    script:
      - ${vars.dev} export ${vars.release}/student ${vars.release}/model --data data
    deps:
      - ${vars.release}/student
      - data
      - runs/source.sha256
    outputs: ["${vars.release}/model"]

  - name: evaluate-release
    help: Score the new model on every test set and on the behavioural test set
    script:
      - >-
        ${vars.run} record release ${vars.release}/accuracy.md --
        score data --test --model ${vars.release}/model
      - >-
        ${vars.run} record release ${vars.release}/behaviour.md --
        behaviour assets/behaviour --test --model ${vars.release}/model
    deps: ["${vars.release}/model", data, assets/behaviour, runs/source.sha256]
    outputs: ["${vars.release}/accuracy.md", "${vars.release}/behaviour.md"]
