# For Prometheus's `rule_files`. It expects the nodes to be scraped under the job name `buzzroom`.
groups:
  - name: buzzroom
    rules:
      - alert: BuzzroomHasNoNode
        expr: absent(up{job="buzzroom"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No node answers, so nobody can play. Read the nodes' logs.

      - alert: BuzzroomNodeDown
        expr: up{job="buzzroom"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: This node does not answer. Read its log.

      - alert: BuzzroomStoreLost
        # `irate` reads the last two scrapes, so it works at any interval, and one hiccup is soon forgotten.
        expr: irate(buzzroom_store_failures_total[5m]) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: This node keeps losing its store, and its rooms are paused. Its log names the cause.

      - alert: BuzzroomNoSpareCopy
        expr: max(buzzroom_no_spare_copy) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: There is no spare copy, so a failover now could lose moves. Check the replicas of Redis.

      - alert: BuzzroomPrimaryDown
        expr: max(buzzroom_primaries_down) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A primary of the Redis Cluster is down, and its rooms are paused. The nodes' logs name it.

      - alert: BuzzroomStoreSlow
        expr: histogram_quantile(0.99, rate(buzzroom_store_latency_seconds_bucket[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Commits take over 50 ms, and every card waits for one. Check the store's disk and network.

      - alert: BuzzroomStoreFilling
        expr: max(buzzroom_store_fullness) > 0.7
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The store has used 70% of its space. Give it more before journals and new rooms stop.

      - alert: BuzzroomOverloaded
        expr: histogram_quantile(0.99, rate(buzzroom_event_loop_lag_seconds_bucket[5m])) > 0.025
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: This node's timers run over 25 ms late. Add a node.

      - alert: BuzzroomStalls
        expr: increase(buzzroom_stalls_total[15m]) > 3
        labels: {severity: warning}
        annotations:
          summary: This node keeps standing still, which voids races. Give it a core of its own.

      - alert: BuzzroomFull
        expr: increase(buzzroom_refusals_total{code="server_full"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Guests are being turned away. Add a node, or raise the limit that they meet.

      - alert: BuzzroomMixedVersions
        expr: count(count by (version) (buzzroom_build_info)) > 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Older nodes may be unable to open the newer ones' rooms. Finish the upgrade.
