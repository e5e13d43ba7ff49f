# promtool test rules deploy/prometheus/alerts_test.yml
# Each alert is shown a case that must raise it, beside the nearest one that must not.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: precision is low only once its whole interval is
    interval: 1m
    input_series:
      - {series: 'partwise_held_out_precision{level="deepest"}', values: 0.99x10}
      - {series: 'partwise_precision{level="deepest"}', values: _ _ 0.5x8}
      - {series: 'partwise_precision_upper{level="deepest"}', values: _ _ 0.97x3 0.9x4}
    alert_rule_test:
      - {eval_time: 1m, alertname: PartwisePrecisionLow}
      - {eval_time: 4m, alertname: PartwisePrecisionLow}
      - eval_time: 8m
        alertname: PartwisePrecisionLow
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Audits show that at most 90% of accepted parts are right.
              runbook_url: docs/runbook.md#partwiseprecisionlow

  - name: a misfiled source and a misfiled category are named
    interval: 1m
    input_series:
      - {series: 'partwise_held_out_precision{level="deepest"}', values: 0.99x5}
      - {series: 'partwise_source_precision_upper{source="good"}', values: 0.97x5}
      - {series: 'partwise_source_precision_upper{source="bad"}', values: 0.4x5}
      - {series: 'partwise_category_precision_upper{category_id="a", level="2"}', values: 0.6x5}
      - {series: 'partwise_category_precision_upper{category_id="b", level="2"}', values: 0.9x5}
      - {series: 'partwise_category_precision_upper{category_id="c", level="2"}', values: 0.99x5}
      - {series: 'partwise_category_audits{category_id="a", level="2", outcome="wrong"}', values: 3x5}
      - {series: 'partwise_category_audits{category_id="b", level="2", outcome="wrong"}', values: 2x5}
      - {series: 'partwise_category_audits{category_id="c", level="2", outcome="wrong"}', values: 9x5}
      - {series: 'partwise_category_info{category_id="a", category="Nuts > Hex"}', values: 1x5}
      - {series: 'partwise_category_info{category_id="b", category="Nuts > Wing"}', values: 1x5}
      - {series: 'partwise_category_info{category_id="c", category="Nuts > Cap"}', values: 1x5}
    alert_rule_test:
      - eval_time: 2m
        alertname: PartwiseSourceMisfiled
        exp_alerts:
          - exp_labels: {severity: critical, source: bad}
            exp_annotations:
              summary: Audits show that at most 40% of this source's accepted parts are right.
              runbook_url: docs/runbook.md#partwisesourcemisfiled
      - eval_time: 2m
        alertname: PartwiseCategoryMisfiled
        exp_alerts:
          - exp_labels: {severity: warning, category_id: a, category: Nuts > Hex}
            exp_annotations:
              summary: Audits show that at most 60% of the parts accepted here are right.
              runbook_url: docs/runbook.md#partwisecategorymisfiled

  - name: drift needs no verdict, but enough parts
    interval: 1m
    input_series:
      - {series: partwise_held_out_coverage, values: 0.9x5}
      - {series: 'partwise_source_parts{source="good"}', values: 900x5}
      - {series: 'partwise_source_parts{source="fair"}', values: 900x5}
      - {series: 'partwise_source_parts{source="odd"}', values: 900x5}
      - {series: 'partwise_source_parts{source="tiny"}', values: 20x5}
      - {series: 'partwise_source_coverage{source="good"}', values: 0.95x5}
      - {series: 'partwise_source_coverage{source="fair"}', values: 0.7x5}
      - {series: 'partwise_source_coverage{source="odd"}', values: 0.5x5}
      - {series: 'partwise_source_coverage{source="tiny"}', values: 0.1x5}
      - {series: 'partwise_source_familiarity{source="good"}', values: 0.9x5}
      - {series: 'partwise_source_familiarity{source="fair"}', values: 0.8x5}
      - {series: 'partwise_source_familiarity{source="odd"}', values: 0.3x5}
      - {series: 'partwise_source_familiarity{source="tiny"}', values: 0.3x5}
    alert_rule_test:
      - eval_time: 2m
        alertname: PartwiseSourceCoverageLow
        exp_alerts:
          - exp_labels: {severity: warning, source: odd}
            exp_annotations:
              summary: Only 50% of this source's latest parts were accepted.
              runbook_url: docs/runbook.md#partwisesourcecoveragelow
      - eval_time: 2m
        alertname: PartwiseSourceUnfamiliar
        exp_alerts:
          - exp_labels: {severity: warning, source: odd}
            exp_annotations:
              summary: The model knows only 30% of this source's latest wording.
              runbook_url: docs/runbook.md#partwisesourceunfamiliar

  - name: a lone source is compared with its own past
    interval: 1m
    input_series:
      - {series: partwise_source_parts, values: 900x70}
      - {series: partwise_source_familiarity, values: 0.9x60 0.5x9}
    alert_rule_test:
      - {eval_time: 59m, alertname: PartwiseSourceUnfamiliar}
      - eval_time: 63m
        alertname: PartwiseSourceUnfamiliar
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The model knows only 50% of this source's latest wording.
              runbook_url: docs/runbook.md#partwisesourceunfamiliar

  - name: nobody is reviewing
    interval: 1m
    input_series:
      - {series: 'partwise_audits{level="deepest", outcome="unanswered"}', values: 100x5 10x4}
      - {series: 'partwise_audits{level="deepest", outcome="right"}', values: 20x5 110x4}
      - {series: 'partwise_queue_oldest_seconds{kind="audit"}', values: 60x2 300000x7}
      - {series: 'partwise_queue_oldest_seconds{kind="uncertain"}', values: 300000x2 1300000x7}
    alert_rule_test:
      - {eval_time: 1m, alertname: PartwiseAuditsUnanswered}
      - {eval_time: 1m, alertname: PartwiseQueueOld}
      - {eval_time: 8m, alertname: PartwiseAuditsUnanswered}
      - eval_time: 4m
        alertname: PartwiseAuditsUnanswered
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Most audits are unanswered, so precision is poorly known.
              runbook_url: docs/runbook.md#partwiseauditsunanswered
      - eval_time: 4m
        alertname: PartwiseQueueOld
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A part has waited over two weeks for a person.
              runbook_url: docs/runbook.md#partwisequeueold

  - name: processes stop
    interval: 1m
    input_series:
      - {series: 'up{job="partwise-worker", instance="a"}', values: 0x20}
      - {series: 'up{job="partwise-worker", instance="b"}', values: 1x10 0x9}
      - {series: 'up{job="partwise-monitor"}', values: 1x10 0x9}
    alert_rule_test:
      - {eval_time: 9m, alertname: PartwiseNoWorker}
      - {eval_time: 12m, alertname: PartwiseNoMonitor}
      - eval_time: 14m
        alertname: PartwiseNoWorker
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No worker is running.
              runbook_url: docs/runbook.md#partwisenoworker
      - eval_time: 18m
        alertname: PartwiseNoMonitor
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The monitor is not running, so verdicts wait and quality is not measured.
              runbook_url: docs/runbook.md#partwisenomonitor

  - name: a long outage alerts and a short one does not
    interval: 1m
    input_series:
      - {series: 'partwise_quality_up{reading="database"}', values: 1x2 0x15}
      - {series: 'partwise_quality_up{reading="model"}', values: 1x7 0 1x9}
      - {series: 'partwise_retries_total{instance="a"}', values: 0+30x18}
      - {series: 'partwise_retries_total{instance="b"}', values: 0x8 12x9}
    alert_rule_test:
      - eval_time: 10m
        alertname: PartwiseQualityUnreadable
        exp_alerts:
          - exp_labels: {severity: critical, reading: database}
            exp_annotations:
              summary: The monitor cannot read the database, so quality alerts are silent.
              runbook_url: docs/runbook.md#partwisequalityunreadable
      - eval_time: 10m
        alertname: PartwiseWorkerWaiting
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: A worker keeps finding Kafka or Postgres away.
              runbook_url: docs/runbook.md#partwiseworkerwaiting

  - name: a backlog alerts only while it is not shrinking
    interval: 1m
    input_series:
      - {series: 'partwise_events_total{outcome="accepted"}', values: 0+600x70}
      - {series: 'partwise_lag_events{partition="0"}', values: 900000-600x30 882000+600x39}
    alert_rule_test:
      - {eval_time: 29m, alertname: PartwiseFallingBehind}
      - eval_time: 55m
        alertname: PartwiseFallingBehind
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over ten minutes of work is waiting, and it is not shrinking.
              runbook_url: docs/runbook.md#partwisefallingbehind

  - name: bad events and a bad model
    interval: 1m
    input_series:
      - {series: 'partwise_dead_letters_total{cause="not_json"}', values: 0x5 2x24}
      - {series: 'partwise_dead_letters_total{cause="empty"}', values: 7x30}
      - {series: 'partwise_model_failures_total{instance="a"}', values: 0x5 1+1x24}
      - {series: 'partwise_model_failures_total{instance="b"}', values: 0x30}
      - {series: 'partwise_model_info{instance="a", version="1"}', values: 1x30}
      - {series: 'partwise_model_info{instance="b", version="1"}', values: 1x5 stale}
      - {series: 'partwise_model_info{instance="b", version="2"}', values: _x6 1x24}
    alert_rule_test:
      - {eval_time: 10m, alertname: PartwiseModelsDiffer}
      - eval_time: 20m
        alertname: PartwiseDeadLetters
        exp_alerts:
          - exp_labels: {severity: warning, cause: not_json}
            exp_annotations:
              summary: Events could not be read, and went to the dead topic.
              runbook_url: docs/runbook.md#partwisedeadletters
      - eval_time: 20m
        alertname: PartwiseModelRefused
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: A worker cannot load the current model, and is keeping its old one.
              runbook_url: docs/runbook.md#partwisemodelrefused
      - eval_time: 20m
        alertname: PartwiseModelsDiffer
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Workers are using different models.
              runbook_url: docs/runbook.md#partwisemodelsdiffer

  - name: a failed run alerts until a good one, unless that follows soon
    interval: 1m
    input_series:
      - {series: 'partwise_failed_runs{command="retrain"}', values: 0x4 1x19 2x9 0x9}
      - {series: 'partwise_failed_runs{command="backfill"}', values: 0x14 1x11 0x17}
    alert_rule_test:
      - {eval_time: 15m, alertname: PartwiseRetrainingFailed}
      - eval_time: 26m
        alertname: PartwiseRetrainingFailed
        exp_alerts:
          - exp_labels: {severity: warning, command: retrain}
            exp_annotations:
              summary: The last run of partwise retrain failed or was killed.
              runbook_url: docs/runbook.md#partwiseretrainingfailed
      - {eval_time: 36m, alertname: PartwiseRetrainingFailed}

  - name: a run is overdue only if it is scheduled, over a day late, and has not failed
    interval: 1m
    input_series:
      - {series: partwise_retraining_age_seconds, values: 180000x399}
      - {series: partwise_retraining_interval_seconds, values: _x100 100000x99 86400x199}
      - {series: 'partwise_failed_runs{command="retrain"}', values: 0x299 1x99}
      - {series: 'partwise_failed_runs{command="backfill"}', values: 1x399}
    alert_rule_test:
      - {eval_time: 99m, alertname: PartwiseRetrainingOverdue}
      - {eval_time: 199m, alertname: PartwiseRetrainingOverdue}
      - eval_time: 299m
        alertname: PartwiseRetrainingOverdue
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Retraining is scheduled, but no run has ended for 2d 2h 0m 0s.
              runbook_url: docs/runbook.md#partwiseretrainingoverdue
      - {eval_time: 399m, alertname: PartwiseRetrainingOverdue}
