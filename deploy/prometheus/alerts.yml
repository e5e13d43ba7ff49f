# One Prometheus, one catalogue. `max` drops the monitor's own labels, so that an alert outlasts
# the monitor moving, and a second monitor doubles nothing.
groups:
  - name: partwise-quality
    rules:
      # Precision is too low once its whole interval lies under this.
      - record: partwise:precision_floor
        expr: max(partwise_held_out_precision{level="deepest"}) - 0.03

      - alert: PartwisePrecisionLow
        expr: max(partwise_precision_upper{level="deepest"}) < scalar(partwise:precision_floor)
        labels: {severity: critical}
        annotations:
          summary: Audits show that at most {{ $value | humanizePercentage }} of accepted parts are right.
          runbook_url: docs/runbook.md#partwiseprecisionlow

      - alert: PartwiseSourceMisfiled
        expr: max by (source) (partwise_source_precision_upper) < scalar(partwise:precision_floor)
        labels: {severity: critical}
        annotations:
          summary: Audits show that at most {{ $value | humanizePercentage }} of this source's accepted parts are right.
          runbook_url: docs/runbook.md#partwisesourcemisfiled

      # Hundreds of categories are tested at once, so one wrong audit must not be enough.
      - alert: PartwiseCategoryMisfiled
        expr: |
          (
            max by (category_id) (partwise_category_precision_upper) < scalar(partwise:precision_floor)
            and max by (category_id) (partwise_category_audits{outcome="wrong"}) >= 3
          ) * on (category_id) group_left (category) max by (category_id, category) (partwise_category_info)
        labels: {severity: warning}
        annotations:
          summary: Audits show that at most {{ $value | humanizePercentage }} of the parts accepted here are right.
          runbook_url: docs/runbook.md#partwisecategorymisfiled

      - alert: PartwiseSourceCoverageLow
        expr: |
          max by (source) (partwise_source_coverage) < 0.75 * scalar(max(partwise_held_out_coverage))
          and max by (source) (partwise_source_parts) >= 200
        labels: {severity: warning}
        annotations:
          summary: Only {{ $value | humanizePercentage }} of this source's latest parts were accepted.
          runbook_url: docs/runbook.md#partwisesourcecoveragelow

      # Against the median source's week, which for a lone source is its own past.
      - alert: PartwiseSourceUnfamiliar
        expr: |
          max by (source) (partwise_source_familiarity)
            < 0.75 * scalar(quantile(0.5, avg_over_time(partwise_source_familiarity[7d])))
          and max by (source) (partwise_source_parts) >= 200
        labels: {severity: warning}
        annotations:
          summary: The model knows only {{ $value | humanizePercentage }} of this source's latest wording.
          runbook_url: docs/runbook.md#partwisesourceunfamiliar

      - alert: PartwiseAuditsUnanswered
        expr: |
          max(partwise_audits{level="deepest", outcome="unanswered"})
            > sum(max by (outcome) (partwise_audits{level="deepest", outcome=~"right|wrong|unclear"}))
          and max(partwise_queue_oldest_seconds{kind="audit"}) > 3 * 86400
        labels: {severity: warning}
        annotations:
          summary: Most audits are unanswered, so precision is poorly known.
          runbook_url: docs/runbook.md#partwiseauditsunanswered

      - alert: PartwiseQueueOld
        expr: max(partwise_queue_oldest_seconds{kind="uncertain"}) > 14 * 86400
        labels: {severity: warning}
        annotations:
          summary: A part has waited over two weeks for a person.
          runbook_url: docs/runbook.md#partwisequeueold

  - name: partwise-operations
    rules:
      - alert: PartwiseNoWorker
        expr: absent(up{job="partwise-worker"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker is running.
          runbook_url: docs/runbook.md#partwisenoworker

      - alert: PartwiseNoMonitor
        expr: absent(up{job="partwise-monitor"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The monitor is not running, so verdicts wait and quality is not measured.
          runbook_url: docs/runbook.md#partwisenomonitor

      - alert: PartwiseQualityUnreadable
        expr: |
          max by (reading) (partwise_quality_up) == 0
          or min by (reading) (partwise_quality_age_seconds) > 900
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The monitor cannot read the {{ $labels.reading }}, so quality alerts are silent.
          runbook_url: docs/runbook.md#partwisequalityunreadable

      - alert: PartwiseWorkerWaiting
        expr: rate(partwise_retries_total[2m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A worker keeps finding Kafka or Postgres away.
          runbook_url: docs/runbook.md#partwiseworkerwaiting

      - alert: PartwiseFallingBehind
        expr: |
          sum(partwise_lag_events) > 600 * sum(rate(partwise_events_total[5m]))
          and sum(partwise_lag_events) >= sum(partwise_lag_events offset 10m)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over ten minutes of work is waiting, and it is not shrinking.
          runbook_url: docs/runbook.md#partwisefallingbehind

      - alert: PartwiseDeadLetters
        expr: sum by (cause) (increase(partwise_dead_letters_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Events could not be read, and went to the dead topic.
          runbook_url: docs/runbook.md#partwisedeadletters

      - alert: PartwiseModelRefused
        expr: increase(partwise_model_failures_total[5m]) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A worker cannot load the current model, and is keeping its old one.
          runbook_url: docs/runbook.md#partwisemodelrefused

      - alert: PartwiseModelsDiffer
        expr: count(count by (version) (partwise_model_info)) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Workers are using different models.
          runbook_url: docs/runbook.md#partwisemodelsdiffer

      - alert: PartwiseRetrainingFailed
        expr: max by (command) (partwise_failed_runs) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The last run of partwise {{ $labels.command }} failed or was killed.
          runbook_url: docs/runbook.md#partwiseretrainingfailed

      # Silent unless the monitor is told of a schedule. The day allows for a long run.
      - alert: PartwiseRetrainingOverdue
        expr: |
          max(partwise_retraining_age_seconds) > max(partwise_retraining_interval_seconds) + 86400
          unless max(partwise_failed_runs{command="retrain"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Retraining is scheduled, but no run has ended for {{ $value | humanizeDuration }}.
          runbook_url: docs/runbook.md#partwiseretrainingoverdue
