# Written by "npm run provisioning". See docs/alerts.md.
# For Grafana's provisioning/alerting folder.
apiVersion: 1
groups:
  - name: kafka-headroom
    folder: Kafka Headroom
    interval: 30s
    rules:
      - uid: kafka-headroom-near-limit
        title: KafkaHeadroomNearLimit
        condition: holds
        for: 0s
        keepFiringFor: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.kafka_cluster }}: {{ with $values.resource }}{{ $broker := reReplaceAll \"^[0-9]+$\" \"broker $0\" (index .Labels \"broker\") }}{{ $figure := humanizePercentage .Value }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}{{ $broker }} is using {{ $figure }} of its limit on incoming traffic{{ else if eq $kind \"bytes-out\" }}{{ $broker }} is using {{ $figure }} of its ceiling on bytes out{{ else if eq $kind \"batches\" }}{{ $broker }} is using {{ $figure }} of its ceiling on batches{{ else if eq $kind \"pending-limit\" }}{{ $broker }} is using {{ $figure }} of the limit that a later search found{{ else if eq $kind \"handlers\" }}{{ $broker }}'s request handlers are at {{ $figure }} of their safe load{{ else if eq $kind \"network-threads\" }}{{ $broker }}'s network threads are at {{ $figure }} of their safe load{{ else if eq $kind \"cpu\" }}{{ $broker }}'s CPU is {{ $figure }} busy{{ else if eq $kind \"network-in\" }}{{ $broker }}'s inbound network link is {{ $figure }} full{{ else if eq $kind \"network-out\" }}{{ $broker }}'s outbound network link is {{ $figure }} full{{ else if eq $kind \"disk-space\" }}{{ $broker }}'s disk is {{ $figure }} full{{ else if eq $kind \"disk-io\" }}{{ $broker }}'s disk is {{ $figure }} busy with I/O{{ else if eq $kind \"partitions\" }}{{ $broker }}'s partition count is at {{ $figure }} of what is advised{{ else if eq $kind \"connections\" }}{{ $broker }}'s connections or open files are at {{ $figure }} of their limit{{ else }}{{ $kind }} at {{ $figure }} on {{ $broker }}{{ end }}{{ else }}a resource of a broker is short{{ end }} (threshold: {{ with $values.threshold }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }}).{{ with $values.cause }} {{ index .Labels \"reason\" }}{{ else }}{{ end }}"
          description: A broker is running out of a resource. {{ with $values.resource }}{{ $kind := index .Labels "kind" }}{{ if eq $kind "boundary" }}"kafka-headroom explain" names the topic and the client behind a rise. Slow that producer down or give it a quota. If only one broker is hot, move leaders off it. If all are, add brokers. {{ else if eq $kind "bytes-out" }}"kafka-headroom explain" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. If only one broker is hot, move leaders off it. {{ else if eq $kind "batches" }}The batches are too small. "kafka-headroom explain" names the topic and the client behind a rise. Raise linger.ms and batch.size there, or give it a request_percentage quota. If only one broker is hot, move leaders off it. {{ else if eq $kind "pending-limit" }}Run "kafka-headroom limits list", then activate the new limit or dismiss it. {{ else if eq $kind "handlers" }}"kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic. {{ else if eq $kind "network-threads" }}Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart. {{ else if eq $kind "cpu" }}Look for recompression, TLS handshakes, tiny batches or another process on the host. If only one broker is hot, move leaders off it. If all are, add cores or brokers. {{ else if eq $kind "network-in" }}The link carries writes and replication. "kafka-headroom explain" names the topic and the client behind a rise. Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "network-out" }}The link carries reads and replication. "kafka-headroom explain" names the topic and the client behind a rise. Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "disk-space" }}Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. {{ else if eq $kind "disk-io" }}Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first. {{ else if eq $kind "partitions" }}Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them. {{ else if eq $kind "connections" }}Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too. {{ else }}{{ end }}{{ else }}{{ end }}Run "kafka-headroom check" for every resource that is short, and restart no other broker.
          resource: '{{ with $values.resource }}{{ index .Labels "kind" }}{{ else }}none{{ end }}'
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.resource }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomnearlimit'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0)[209999ms:30s]) >= 7
                or 0 * count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > -0.03)[329999ms:30s]))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: resource
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: resource
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker, kind) label_replace(topk by (kafka_cluster) (1, ((max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page"}[2m])) and on (kafka_cluster, broker, resource) bottomk by (kafka_cluster) (1, kafka_headroom_resource_rank and on (kafka_cluster, broker, resource) (kafka_headroom_broker_resource_ratio{alerts="page"} > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m]))))) or on (kafka_cluster) max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page"}[2m]))) or (max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page"}[2m])) unless on (kafka_cluster, broker, resource) kafka_headroom_broker_resource_ratio)), "kind", "$1", "resource", "(.*)"))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{short="true"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
                  unloadEvaluator:
                    type: lt
                    params:
                      - -0.5
      - uid: kafka-headroom-slow-produce
        title: KafkaHeadroomSlowProduce
        condition: holds
        for: 3m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.kafka_cluster }}: {{ with $values.resource }}{{ $broker := reReplaceAll \"^[0-9]+$\" \"broker $0\" (index .Labels \"broker\") }}{{ $figure := humanizePercentage .Value }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}{{ $broker }} is using {{ $figure }} of its limit on incoming traffic{{ else if eq $kind \"bytes-out\" }}{{ $broker }} is using {{ $figure }} of its ceiling on bytes out{{ else if eq $kind \"batches\" }}{{ $broker }} is using {{ $figure }} of its ceiling on batches{{ else if eq $kind \"pending-limit\" }}{{ $broker }} is using {{ $figure }} of the limit that a later search found{{ else if eq $kind \"handlers\" }}{{ $broker }}'s request handlers are at {{ $figure }} of their safe load{{ else if eq $kind \"network-threads\" }}{{ $broker }}'s network threads are at {{ $figure }} of their safe load{{ else if eq $kind \"cpu\" }}{{ $broker }}'s CPU is {{ $figure }} busy{{ else if eq $kind \"network-in\" }}{{ $broker }}'s inbound network link is {{ $figure }} full{{ else if eq $kind \"network-out\" }}{{ $broker }}'s outbound network link is {{ $figure }} full{{ else if eq $kind \"disk-space\" }}{{ $broker }}'s disk is {{ $figure }} full{{ else if eq $kind \"disk-io\" }}{{ $broker }}'s disk is {{ $figure }} busy with I/O{{ else if eq $kind \"partitions\" }}{{ $broker }}'s partition count is at {{ $figure }} of what is advised{{ else if eq $kind \"connections\" }}{{ $broker }}'s connections or open files are at {{ $figure }} of their limit{{ else }}{{ $kind }} at {{ $figure }} on {{ $broker }}{{ end }}{{ else }}a resource of a broker is short{{ end }}, and its Produce p99 is {{ with $values.figure }}{{ humanizeDuration .Value | reReplaceAll \"( 0[hms])+$\" \"\" }}{{ else }}unknown{{ end }} (threshold: {{ with $values.threshold }}{{ humanizeDuration .Value | reReplaceAll \"( 0[hms])+$\" \"\" }}{{ else }}unknown{{ end }}).{{ with $values.cause }} {{ index .Labels \"reason\" }}{{ else }}{{ end }}"
          description: A broker is over the headroom line, and its writes are far slower than when the limit was measured. {{ with $values.resource }}{{ $kind := index .Labels "kind" }}{{ if eq $kind "boundary" }}"kafka-headroom explain" names the topic and the client behind a rise. Slow that producer down or give it a quota. If only one broker is hot, move leaders off it. If all are, add brokers. {{ else if eq $kind "bytes-out" }}"kafka-headroom explain" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. If only one broker is hot, move leaders off it. {{ else if eq $kind "batches" }}The batches are too small. "kafka-headroom explain" names the topic and the client behind a rise. Raise linger.ms and batch.size there, or give it a request_percentage quota. If only one broker is hot, move leaders off it. {{ else if eq $kind "pending-limit" }}Run "kafka-headroom limits list", then activate the new limit or dismiss it. {{ else if eq $kind "handlers" }}"kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic. {{ else if eq $kind "network-threads" }}Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart. {{ else if eq $kind "cpu" }}Look for recompression, TLS handshakes, tiny batches or another process on the host. If only one broker is hot, move leaders off it. If all are, add cores or brokers. {{ else if eq $kind "network-in" }}The link carries writes and replication. "kafka-headroom explain" names the topic and the client behind a rise. Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "network-out" }}The link carries reads and replication. "kafka-headroom explain" names the topic and the client behind a rise. Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "disk-space" }}Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. {{ else if eq $kind "disk-io" }}Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first. {{ else if eq $kind "partitions" }}Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them. {{ else if eq $kind "connections" }}Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too. {{ else }}{{ end }}{{ else }}{{ end }}Treat the broker as at its limit, and check its disk and its followers' network.
          resource: '{{ with $values.resource }}{{ index .Labels "kind" }}{{ else }}none{{ end }}'
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomslowproduce'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) ((max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_firm_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_firm_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m]))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: resource
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: resource
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker, kind) label_replace(topk by (kafka_cluster) (1, max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page", resource=~"boundary|bytes-out|batches"}[2m])) and on (kafka_cluster, broker) topk by (kafka_cluster) (1, (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_firm_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))), "kind", "$1", "resource", "(.*)"))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource!="disk-space"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) topk by (kafka_cluster) (1, (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_firm_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (max by (kafka_cluster) (min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])) and on (kafka_cluster, broker) topk by (kafka_cluster) (1, (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_firm_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-handlers-busy
        title: KafkaHeadroomHandlersBusy
        condition: holds
        for: 0s
        keepFiringFor: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.kafka_cluster }}: the request handlers of {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }} are idle {{ with $values.figure }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }} of the time (threshold: {{ with $values.threshold }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }}).{{ with $values.cause }} {{ index .Labels "reason" }}{{ else }}{{ end }}'
          description: A broker's request handlers are congested. Requests are queuing. "kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic.
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomhandlersbusy'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count_over_time(((max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_threshold_ratio[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0)[209999ms:30s]) >= 7
                or 0 * count_over_time(((max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_threshold_ratio[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > -0.03)[329999ms:30s]))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, -(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_threshold_ratio[2m])))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource!="disk-space"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (min by (kafka_cluster) (min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m]))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_threshold_ratio[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
                  unloadEvaluator:
                    type: lt
                    params:
                      - -0.5
      - uid: kafka-headroom-replicas-behind
        title: KafkaHeadroomReplicasBehind
        condition: holds
        for: 0s
        keepFiringFor: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.kafka_cluster }}: an in-sync replica set is shrunk {{ with $values.figure }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }} of the time (threshold: {{ with $values.threshold }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }}), mostly on partitions led by {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}.{{ with $values.cause }} {{ index .Labels "reason" }}{{ else }}{{ end }}'
          description: Followers stay behind, and gain no ground. Find the follower that is missing from the sets, and check its disk and network. Restart no other broker.
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomreplicasbehind'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count_over_time(((max by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_threshold_ratio[2m]))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0)[209999ms:30s]) >= 7
                or 0 * count_over_time(((max by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_threshold_ratio[2m]))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > -0.03)[329999ms:30s]))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_isr_shrunk_ratio[2m]))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource!="disk-space"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_ratio[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (min by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_threshold_ratio[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
                  unloadEvaluator:
                    type: lt
                    params:
                      - -0.5
      - uid: kafka-headroom-disk-full-soon
        title: KafkaHeadroomDiskFullSoon
        condition: holds
        for: 3m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.kafka_cluster }}: a disk of {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }} will be full in {{ with $values.figure }}{{ humanizeDuration .Value | reReplaceAll "( 0[hms])+$" "" }}{{ else }}unknown{{ end }} (threshold: {{ with $values.threshold }}{{ humanizeDuration .Value | reReplaceAll "( 0[hms])+$" "" }}{{ else }}unknown{{ end }}).{{ with $values.cause }} {{ index .Labels "reason" }}{{ else }}{{ end }}'
          description: A broker's disk will be full within hours, and the broker stops when it is. Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. "kafka-headroom check" names the disk and the topic that grows.
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomdiskfullsoon'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts="page"}[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_threshold_seconds[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, -(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts="page"}[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_threshold_seconds[2m])))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource="disk-space"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (min by (kafka_cluster) (min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts="page"}[2m]))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_threshold_seconds[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-under-min-isr
        title: KafkaHeadroomUnderMinIsr
        condition: holds
        for: 3m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.kafka_cluster }}: partitions under the minimum ISR: {{ with $values.figure }}{{ humanize .Value }}{{ else }}unknown{{ end }} (threshold: {{ humanize 0.0 }}), most led by {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}.{{ with $values.cause }} {{ index .Labels "reason" }}{{ else }}{{ end }}'
          description: Partitions have fewer in-sync replicas than their minimum. Writes with acks=all fail there. Stop any restart in progress, and bring the missing replicas back.
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomunderminisr'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) (last_over_time(kafka_headroom_under_min_isr_partitions[2m])) - 0
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_under_min_isr_partitions[2m]))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{cause="lost-broker"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_under_min_isr_partitions[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-partitions-offline
        title: KafkaHeadroomPartitionsOffline
        condition: holds
        for: 3m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.kafka_cluster }}: partitions without a leader: {{ with $values.figure }}{{ humanize .Value }}{{ else }}unknown{{ end }} (threshold: {{ humanize 0.0 }})."
          description: Partitions have no leader. Nothing can be written or read there. Look for a broker that is down or a disk that has failed, and bring it back.
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroompartitionsoffline'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) (last_over_time(kafka_headroom_offline_partitions[2m])) - 0)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_offline_partitions[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-metrics-lost
        title: KafkaHeadroomMetricsLost
        condition: holds
        for: 0s
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.kafka_cluster }}: the metrics of {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }} have been missing for over 30m, or since a recent page.'
          description: 'Metrics have been missing for long, or went missing during or soon after another page. Assume that any earlier incident goes on: an overloaded broker stops answering scrapes. Run "kafka-headroom check" on the cluster, which names the cause.'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroommetricslost'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (min by (kafka_cluster) (last_over_time(kafka_headroom_metrics_missing[2m])) == 1
                unless on (kafka_cluster) min_over_time(kafka_headroom_metrics_missing[1m]) == 0
                and on (kafka_cluster) (
                (last_over_time(kafka_headroom_cluster_info{kafka_cluster!=""}[24h] offset 30m) unless on (kafka_cluster) min_over_time(kafka_headroom_metrics_missing[30m]) == 0)
                or max_over_time((max_over_time((count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) ((max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_firm_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_threshold_ratio[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_threshold_ratio[2m]))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts="page"}[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_threshold_seconds[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_under_min_isr_partitions[2m])) - 0
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_offline_partitions[2m])) - 0) > 0)[3m:30s]) >= 5)[20m:30s]) unless on (kafka_cluster) min_over_time(kafka_headroom_metrics_missing[1m]) == 0)[1830s:30s])
                )
                or group by (kafka_cluster) (
                kafka_headroom_broker_presence_info{presence="down"} unless on (kafka_cluster, broker) last_over_time(kafka_headroom_broker_presence_info{presence=~"up|catching-up"}[1m])
                and on (kafka_cluster, broker) max_over_time((kafka_headroom_broker_presence_info{presence="down"} and on (kafka_cluster, broker) last_over_time(kafka_headroom_broker_presence_info{presence=~"up|catching-up"}[2m]) and on (kafka_cluster) max_over_time((count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) ((max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_firm_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_threshold_ratio[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_threshold_ratio[2m]))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts="page"}[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_threshold_seconds[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_under_min_isr_partitions[2m])) - 0
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_offline_partitions[2m])) - 0) > 0)[3m:30s]) >= 5)[7m:30s]))[1830s:30s])
                ))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, kafka_headroom_broker_presence_info{presence="metrics-missing"} or on (kafka_cluster) kafka_headroom_broker_presence_info{presence="down"}))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-runner-lost
        title: KafkaHeadroomRunnerLost
        condition: holds
        for: 0s
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.kafka_cluster }}: no runner has watched it for over 30m, or since a recent page."
          description: The runner has been gone for long, or went during or soon after another page. Assume that any earlier incident goes on. Restart the runner, or repair its scrape. If the cluster was removed on purpose, silence this for a day.
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomrunnerlost'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]) or 0 * last_over_time(kafka_headroom_cluster_info{kafka_cluster!=""}[24h]))) + on (kafka_cluster) group_left () (group by (kafka_cluster) (last_over_time(kafka_headroom_metrics_missing{kafka_cluster!=""}[24h]) unless ignoring (kafka_cluster, version, pod, replica, prometheus_replica, __replica__, receive_replica) kafka_headroom_build_info)
                unless on (kafka_cluster) kafka_headroom_cluster_info
                unless on (kafka_cluster) min_over_time(kafka_headroom_metrics_missing[1m]) == 0
                and on (kafka_cluster) (
                (last_over_time(kafka_headroom_cluster_info{kafka_cluster!=""}[24h] offset 30m) unless on (kafka_cluster) min_over_time(kafka_headroom_metrics_missing[30m]) == 0)
                or max_over_time((max_over_time((count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="page"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) ((max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_firm_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_threshold_ratio[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_isr_shrunk_threshold_ratio[2m]))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts="page"}[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_threshold_seconds[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_under_min_isr_partitions[2m])) - 0
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0
                or (max by (kafka_cluster) (last_over_time(kafka_headroom_offline_partitions[2m])) - 0) > 0)[3m:30s]) >= 5)[20m:30s]) unless on (kafka_cluster) min_over_time(kafka_headroom_metrics_missing[1m]) == 0)[1830s:30s])
                ))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]) or 0 * last_over_time(kafka_headroom_cluster_info{kafka_cluster!=""}[24h]))) - 1
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]) or 0 * last_over_time(kafka_headroom_cluster_info{kafka_cluster!=""}[24h]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-near-soft-limit
        title: KafkaHeadroomNearSoftLimit
        condition: holds
        for: 0s
        keepFiringFor: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }}: {{ with $values.resource }}{{ $broker := reReplaceAll \"^[0-9]+$\" \"broker $0\" (index .Labels \"broker\") }}{{ $figure := humanizePercentage .Value }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}{{ $broker }} is using {{ $figure }} of its limit on incoming traffic{{ else if eq $kind \"bytes-out\" }}{{ $broker }} is using {{ $figure }} of its ceiling on bytes out{{ else if eq $kind \"batches\" }}{{ $broker }} is using {{ $figure }} of its ceiling on batches{{ else if eq $kind \"pending-limit\" }}{{ $broker }} is using {{ $figure }} of the limit that a later search found{{ else if eq $kind \"handlers\" }}{{ $broker }}'s request handlers are at {{ $figure }} of their safe load{{ else if eq $kind \"network-threads\" }}{{ $broker }}'s network threads are at {{ $figure }} of their safe load{{ else if eq $kind \"cpu\" }}{{ $broker }}'s CPU is {{ $figure }} busy{{ else if eq $kind \"network-in\" }}{{ $broker }}'s inbound network link is {{ $figure }} full{{ else if eq $kind \"network-out\" }}{{ $broker }}'s outbound network link is {{ $figure }} full{{ else if eq $kind \"disk-space\" }}{{ $broker }}'s disk is {{ $figure }} full{{ else if eq $kind \"disk-io\" }}{{ $broker }}'s disk is {{ $figure }} busy with I/O{{ else if eq $kind \"partitions\" }}{{ $broker }}'s partition count is at {{ $figure }} of what is advised{{ else if eq $kind \"connections\" }}{{ $broker }}'s connections or open files are at {{ $figure }} of their limit{{ else }}{{ $kind }} at {{ $figure }} on {{ $broker }}{{ end }}{{ else }}a resource of a broker is short{{ end }} (threshold: {{ with $values.threshold }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }}), by a figure that may be off.{{ with $values.cause }} {{ index .Labels \"reason\" }}{{ else }}{{ end }}"
          description: A broker may be running out of a resource, by a figure that is not firm. {{ with $values.resource }}{{ $kind := index .Labels "kind" }}{{ if eq $kind "boundary" }}"kafka-headroom explain" names the topic and the client behind a rise. Slow that producer down or give it a quota. If only one broker is hot, move leaders off it. If all are, add brokers. {{ else if eq $kind "bytes-out" }}"kafka-headroom explain" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. If only one broker is hot, move leaders off it. {{ else if eq $kind "batches" }}The batches are too small. "kafka-headroom explain" names the topic and the client behind a rise. Raise linger.ms and batch.size there, or give it a request_percentage quota. If only one broker is hot, move leaders off it. {{ else if eq $kind "pending-limit" }}Run "kafka-headroom limits list", then activate the new limit or dismiss it. {{ else if eq $kind "handlers" }}"kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic. {{ else if eq $kind "network-threads" }}Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart. {{ else if eq $kind "cpu" }}Look for recompression, TLS handshakes, tiny batches or another process on the host. If only one broker is hot, move leaders off it. If all are, add cores or brokers. {{ else if eq $kind "network-in" }}The link carries writes and replication. "kafka-headroom explain" names the topic and the client behind a rise. Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "network-out" }}The link carries reads and replication. "kafka-headroom explain" names the topic and the client behind a rise. Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "disk-space" }}Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. {{ else if eq $kind "disk-io" }}Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first. {{ else if eq $kind "partitions" }}Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them. {{ else if eq $kind "connections" }}Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too. {{ else }}{{ end }}{{ else }}{{ end }}"kafka-headroom check" says why the figure may be off, and the runbook how to make it firm.
          resource: '{{ with $values.resource }}{{ index .Labels "kind" }}{{ else }}none{{ end }}'
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.resource }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomnearsoftlimit'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="warn"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0)[329999ms:30s]) >= 11
                or 0 * count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="warn"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > -0.03)[329999ms:30s]))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: resource
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: resource
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker, kind) label_replace(topk by (kafka_cluster) (1, ((max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="warn"}[2m])) and on (kafka_cluster, broker, resource) bottomk by (kafka_cluster) (1, kafka_headroom_resource_rank and on (kafka_cluster, broker, resource) (kafka_headroom_broker_resource_ratio{alerts="warn"} > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m]))))) or on (kafka_cluster) max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="warn"}[2m]))) or (max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="warn"}[2m])) unless on (kafka_cluster, broker, resource) kafka_headroom_broker_resource_ratio)), "kind", "$1", "resource", "(.*)"))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{short="true"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
                  unloadEvaluator:
                    type: lt
                    params:
                      - -0.5
      - uid: kafka-headroom-slow-produce-soft-limit
        title: KafkaHeadroomSlowProduceSoftLimit
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }}: {{ with $values.resource }}{{ $broker := reReplaceAll \"^[0-9]+$\" \"broker $0\" (index .Labels \"broker\") }}{{ $figure := humanizePercentage .Value }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}{{ $broker }} is using {{ $figure }} of its limit on incoming traffic{{ else if eq $kind \"bytes-out\" }}{{ $broker }} is using {{ $figure }} of its ceiling on bytes out{{ else if eq $kind \"batches\" }}{{ $broker }} is using {{ $figure }} of its ceiling on batches{{ else if eq $kind \"pending-limit\" }}{{ $broker }} is using {{ $figure }} of the limit that a later search found{{ else if eq $kind \"handlers\" }}{{ $broker }}'s request handlers are at {{ $figure }} of their safe load{{ else if eq $kind \"network-threads\" }}{{ $broker }}'s network threads are at {{ $figure }} of their safe load{{ else if eq $kind \"cpu\" }}{{ $broker }}'s CPU is {{ $figure }} busy{{ else if eq $kind \"network-in\" }}{{ $broker }}'s inbound network link is {{ $figure }} full{{ else if eq $kind \"network-out\" }}{{ $broker }}'s outbound network link is {{ $figure }} full{{ else if eq $kind \"disk-space\" }}{{ $broker }}'s disk is {{ $figure }} full{{ else if eq $kind \"disk-io\" }}{{ $broker }}'s disk is {{ $figure }} busy with I/O{{ else if eq $kind \"partitions\" }}{{ $broker }}'s partition count is at {{ $figure }} of what is advised{{ else if eq $kind \"connections\" }}{{ $broker }}'s connections or open files are at {{ $figure }} of their limit{{ else }}{{ $kind }} at {{ $figure }} on {{ $broker }}{{ end }}{{ else }}a resource of a broker is short{{ end }}, and its Produce p99 is {{ with $values.figure }}{{ humanizeDuration .Value | reReplaceAll \"( 0[hms])+$\" \"\" }}{{ else }}unknown{{ end }} (threshold: {{ with $values.threshold }}{{ humanizeDuration .Value | reReplaceAll \"( 0[hms])+$\" \"\" }}{{ else }}unknown{{ end }}).{{ with $values.cause }} {{ index .Labels \"reason\" }}{{ else }}{{ end }}"
          description: A broker's writes are slow, and a figure that is not firm puts it over the headroom line. {{ with $values.resource }}{{ $kind := index .Labels "kind" }}{{ if eq $kind "boundary" }}"kafka-headroom explain" names the topic and the client behind a rise. Slow that producer down or give it a quota. If only one broker is hot, move leaders off it. If all are, add brokers. {{ else if eq $kind "bytes-out" }}"kafka-headroom explain" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. If only one broker is hot, move leaders off it. {{ else if eq $kind "batches" }}The batches are too small. "kafka-headroom explain" names the topic and the client behind a rise. Raise linger.ms and batch.size there, or give it a request_percentage quota. If only one broker is hot, move leaders off it. {{ else if eq $kind "pending-limit" }}Run "kafka-headroom limits list", then activate the new limit or dismiss it. {{ else if eq $kind "handlers" }}"kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic. {{ else if eq $kind "network-threads" }}Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart. {{ else if eq $kind "cpu" }}Look for recompression, TLS handshakes, tiny batches or another process on the host. If only one broker is hot, move leaders off it. If all are, add cores or brokers. {{ else if eq $kind "network-in" }}The link carries writes and replication. "kafka-headroom explain" names the topic and the client behind a rise. Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "network-out" }}The link carries reads and replication. "kafka-headroom explain" names the topic and the client behind a rise. Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "disk-space" }}Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. {{ else if eq $kind "disk-io" }}Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first. {{ else if eq $kind "partitions" }}Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them. {{ else if eq $kind "connections" }}Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too. {{ else }}{{ end }}{{ else }}{{ end }}Check the broker's disk too. "kafka-headroom check" says why the figure may be off, and the runbook how to make it firm.
          resource: '{{ with $values.resource }}{{ index .Labels "kind" }}{{ else }}none{{ end }}'
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomslowproducesoftlimit'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) ((max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_soft_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_soft_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m]))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: resource
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: resource
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker, kind) label_replace(topk by (kafka_cluster) (1, max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts="warn", resource=~"boundary|bytes-out|batches"}[2m])) and on (kafka_cluster, broker) topk by (kafka_cluster) (1, (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_soft_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))), "kind", "$1", "resource", "(.*)"))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource!="disk-space"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) topk by (kafka_cluster) (1, (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_soft_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (max by (kafka_cluster) (min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])) and on (kafka_cluster, broker) topk by (kafka_cluster) (1, (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_seconds[2m])) and on (kafka_cluster, broker) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_soft_utilization_ratio[2m])) > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))) - on (kafka_cluster, broker) group_left () min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_produce_p99_threshold_seconds[2m])))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-handlers-strained
        title: KafkaHeadroomHandlersStrained
        condition: holds
        for: 0s
        keepFiringFor: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kafka_cluster }}: the request handlers of {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }} are idle {{ with $values.figure }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }} of the time (threshold: {{ with $values.threshold }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }}).{{ with $values.cause }} {{ index .Labels "reason" }}{{ else }}{{ end }}'
          description: A broker's request handlers are close to congestion. "kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic.
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomhandlersstrained'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count_over_time(((max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_warning_threshold_ratio[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0)[329999ms:30s]) >= 11
                or 0 * count_over_time(((max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_warning_threshold_ratio[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > -0.03)[329999ms:30s]))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, -(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_warning_threshold_ratio[2m])))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource!="disk-space"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (min by (kafka_cluster) (min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_handler_idle_ratio[2m]))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_handler_idle_warning_threshold_ratio[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
                  unloadEvaluator:
                    type: lt
                    params:
                      - -0.5
      - uid: kafka-headroom-over-line
        title: KafkaHeadroomOverLine
        condition: holds
        for: 0s
        keepFiringFor: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }}: {{ with $values.resource }}{{ $broker := reReplaceAll \"^[0-9]+$\" \"broker $0\" (index .Labels \"broker\") }}{{ $figure := humanizePercentage .Value }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}{{ $broker }} is using {{ $figure }} of its limit on incoming traffic{{ else if eq $kind \"bytes-out\" }}{{ $broker }} is using {{ $figure }} of its ceiling on bytes out{{ else if eq $kind \"batches\" }}{{ $broker }} is using {{ $figure }} of its ceiling on batches{{ else if eq $kind \"pending-limit\" }}{{ $broker }} is using {{ $figure }} of the limit that a later search found{{ else if eq $kind \"handlers\" }}{{ $broker }}'s request handlers are at {{ $figure }} of their safe load{{ else if eq $kind \"network-threads\" }}{{ $broker }}'s network threads are at {{ $figure }} of their safe load{{ else if eq $kind \"cpu\" }}{{ $broker }}'s CPU is {{ $figure }} busy{{ else if eq $kind \"network-in\" }}{{ $broker }}'s inbound network link is {{ $figure }} full{{ else if eq $kind \"network-out\" }}{{ $broker }}'s outbound network link is {{ $figure }} full{{ else if eq $kind \"disk-space\" }}{{ $broker }}'s disk is {{ $figure }} full{{ else if eq $kind \"disk-io\" }}{{ $broker }}'s disk is {{ $figure }} busy with I/O{{ else if eq $kind \"partitions\" }}{{ $broker }}'s partition count is at {{ $figure }} of what is advised{{ else if eq $kind \"connections\" }}{{ $broker }}'s connections or open files are at {{ $figure }} of their limit{{ else }}{{ $kind }} at {{ $figure }} on {{ $broker }}{{ end }}{{ else }}a resource of a broker is short{{ end }} (headroom line: {{ with $values.threshold }}{{ humanizePercentage .Value }}{{ else }}unknown{{ end }}).{{ with $values.estimated }} Its limit is only an estimate from history.{{ else }}{{ end }}{{ with $values.cause }} {{ index .Labels \"reason\" }}{{ else }}{{ end }}"
          description: A resource of a broker is over the headroom line. {{ with $values.resource }}{{ $kind := index .Labels "kind" }}{{ if eq $kind "boundary" }}"kafka-headroom explain" names the topic and the client behind a rise. Slow that producer down or give it a quota. If only one broker is hot, move leaders off it. If all are, add brokers. {{ else if eq $kind "bytes-out" }}"kafka-headroom explain" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. If only one broker is hot, move leaders off it. {{ else if eq $kind "batches" }}The batches are too small. "kafka-headroom explain" names the topic and the client behind a rise. Raise linger.ms and batch.size there, or give it a request_percentage quota. If only one broker is hot, move leaders off it. {{ else if eq $kind "pending-limit" }}Run "kafka-headroom limits list", then activate the new limit or dismiss it. {{ else if eq $kind "handlers" }}"kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic. {{ else if eq $kind "network-threads" }}Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart. {{ else if eq $kind "cpu" }}Look for recompression, TLS handshakes, tiny batches or another process on the host. If only one broker is hot, move leaders off it. If all are, add cores or brokers. {{ else if eq $kind "network-in" }}The link carries writes and replication. "kafka-headroom explain" names the topic and the client behind a rise. Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "network-out" }}The link carries reads and replication. "kafka-headroom explain" names the topic and the client behind a rise. Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "disk-space" }}Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. {{ else if eq $kind "disk-io" }}Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first. {{ else if eq $kind "partitions" }}Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them. {{ else if eq $kind "connections" }}Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too. {{ else }}{{ end }}{{ else }}{{ end }}Put off restarts and upgrades.
          resource: '{{ with $values.resource }}{{ index .Labels "kind" }}{{ else }}none{{ end }}'
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.resource }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomoverline'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts!="own"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0)[329999ms:30s]) >= 11
                or 0 * count_over_time(((max by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_resource_ratio{alerts!="own"}[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > -0.03)[329999ms:30s]))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: resource
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: resource
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker, kind) label_replace(topk by (kafka_cluster) (1, ((max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts!="own"}[2m])) and on (kafka_cluster, broker, resource) bottomk by (kafka_cluster) (1, kafka_headroom_resource_rank and on (kafka_cluster, broker, resource) (kafka_headroom_broker_resource_ratio{alerts!="own"} > on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m]))))) or on (kafka_cluster) max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts!="own"}[2m]))) or (max by (kafka_cluster, broker, resource) (last_over_time(kafka_headroom_broker_resource_ratio{alerts!="own"}[2m])) unless on (kafka_cluster, broker, resource) kafka_headroom_broker_resource_ratio)), "kind", "$1", "resource", "(.*)"))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{short="true"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: estimated
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: estimated
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_basis_info{basis="estimated"}[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (min by (kafka_cluster) (last_over_time(kafka_headroom_line_ratio[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
                  unloadEvaluator:
                    type: lt
                    params:
                      - -0.5
      - uid: kafka-headroom-disk-filling
        title: KafkaHeadroomDiskFilling
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kafka_cluster }}: a disk of {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }} may be full in {{ with $values.figure }}{{ humanizeDuration .Value | reReplaceAll "( 0[hms])+$" "" }}{{ else }}unknown{{ end }} (threshold: {{ with $values.threshold }}{{ humanizeDuration .Value | reReplaceAll "( 0[hms])+$" "" }}{{ else }}unknown{{ end }}).{{ with $values.cause }} {{ index .Labels "reason" }}{{ else }}{{ end }}'
          description: A broker's disk may be full within days. Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. "kafka-headroom check" names the disk and the topic that grows.
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomdiskfilling'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) (-(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts=~"page|warn"}[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_warning_threshold_seconds[2m]))))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, -(min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts=~"page|warn"}[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_warning_threshold_seconds[2m])))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource="disk-space"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (min by (kafka_cluster) (min by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_disk_full_seconds{alerts=~"page|warn"}[2m]))))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_disk_full_warning_threshold_seconds[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-cannot-lose-broker
        title: KafkaHeadroomCannotLoseBroker
        condition: holds
        for: 0s
        keepFiringFor: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }} cannot lose a broker ({{ with $values.subject }}{{ index .Labels \"reason\" }}{{ else }}unknown{{ end }}).{{ with $values.resource }} After the loss, {{ $broker := reReplaceAll \"^[0-9]+$\" \"broker $0\" (index .Labels \"broker\") }}{{ $figure := humanizePercentage .Value }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}{{ $broker }} would be using {{ $figure }} of its limit on incoming traffic{{ else if eq $kind \"bytes-out\" }}{{ $broker }} would be using {{ $figure }} of its ceiling on bytes out{{ else if eq $kind \"batches\" }}{{ $broker }} would be using {{ $figure }} of its ceiling on batches{{ else if eq $kind \"pending-limit\" }}{{ $broker }} would be using {{ $figure }} of the limit that a later search found{{ else if eq $kind \"handlers\" }}{{ $broker }}'s request handlers would be at {{ $figure }} of their safe load{{ else if eq $kind \"network-threads\" }}{{ $broker }}'s network threads would be at {{ $figure }} of their safe load{{ else if eq $kind \"cpu\" }}{{ $broker }}'s CPU would be {{ $figure }} busy{{ else if eq $kind \"network-in\" }}{{ $broker }}'s inbound network link would be {{ $figure }} full{{ else if eq $kind \"network-out\" }}{{ $broker }}'s outbound network link would be {{ $figure }} full{{ else if eq $kind \"disk-space\" }}{{ $broker }}'s disk would be {{ $figure }} full{{ else if eq $kind \"disk-io\" }}{{ $broker }}'s disk would be {{ $figure }} busy with I/O{{ else if eq $kind \"partitions\" }}{{ $broker }}'s partition count would be at {{ $figure }} of what is advised{{ else if eq $kind \"connections\" }}{{ $broker }}'s connections or open files would be at {{ $figure }} of their limit{{ else }}{{ $kind }} at {{ $figure }} on {{ $broker }}{{ end }}.{{ else }}{{ end }}{{ with $values.estimated }} Its limit is only an estimate from history.{{ else }}{{ end }}{{ with $values.cause }} {{ index .Labels \"reason\" }}{{ else }}{{ end }}"
          description: "Some broker cannot go: a survivor would be too full, or partitions or the controllers need it. {{ with $values.resource }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}\"kafka-headroom explain\" names the topic and the client behind a rise. Slow that producer down or give it a quota. If only one broker is hot, move leaders off it. If all are, add brokers. {{ else if eq $kind \"bytes-out\" }}\"kafka-headroom explain\" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. If only one broker is hot, move leaders off it. {{ else if eq $kind \"batches\" }}The batches are too small. \"kafka-headroom explain\" names the topic and the client behind a rise. Raise linger.ms and batch.size there, or give it a request_percentage quota. If only one broker is hot, move leaders off it. {{ else if eq $kind \"pending-limit\" }}Run \"kafka-headroom limits list\", then activate the new limit or dismiss it. {{ else if eq $kind \"handlers\" }}\"kafka-headroom explain\" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic. {{ else if eq $kind \"network-threads\" }}Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart. {{ else if eq $kind \"cpu\" }}Look for recompression, TLS handshakes, tiny batches or another process on the host. If only one broker is hot, move leaders off it. If all are, add cores or brokers. {{ else if eq $kind \"network-in\" }}The link carries writes and replication. \"kafka-headroom explain\" names the topic and the client behind a rise. Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind \"network-out\" }}The link carries reads and replication. \"kafka-headroom explain\" names the topic and the client behind a rise. Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind \"disk-space\" }}Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. {{ else if eq $kind \"disk-io\" }}Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first. {{ else if eq $kind \"partitions\" }}Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them. {{ else if eq $kind \"connections\" }}Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too. {{ else }}{{ end }}{{ else }}{{ end }}Restart no broker. \"kafka-headroom can-lose\" names the broker and the cause."
          resource: '{{ with $values.resource }}{{ index .Labels "kind" }}{{ else }}none{{ end }}'
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomcannotlosebroker'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count_over_time((((max by (kafka_cluster) (last_over_time(kafka_headroom_broker_loss_refused[2m])) > 0 or max by (kafka_cluster) (last_over_time(kafka_headroom_resource_after_broker_loss_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0)[329999ms:30s]) >= 11
                or 0 * count_over_time((((max by (kafka_cluster) (last_over_time(kafka_headroom_broker_loss_refused[2m])) > 0 or max by (kafka_cluster) (last_over_time(kafka_headroom_resource_after_broker_loss_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > -0.03)[329999ms:30s]))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_loss_info{scenario="any-one", code!=""}, "reason", "$1", "code", "(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: resource
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: resource
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker, kind) label_replace(label_replace(topk by (kafka_cluster) (1, kafka_headroom_loss_overload_ratio{scenario="any-one"}), "kind", "$1", "resource", "(.*)"), "broker", "$1", "survivor", "(.*)"))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource!="disk-space"} and on (kafka_cluster) kafka_headroom_loss_overload_ratio{scenario="any-one"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: estimated
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: estimated
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_basis_info{basis="estimated"}[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
                  unloadEvaluator:
                    type: lt
                    params:
                      - -0.5
      - uid: kafka-headroom-cannot-lose-rack
        title: KafkaHeadroomCannotLoseRack
        condition: holds
        for: 0s
        keepFiringFor: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }} cannot lose its largest rack ({{ with $values.subject }}{{ index .Labels \"reason\" }}{{ else }}unknown{{ end }}).{{ with $values.resource }} After the loss, {{ $broker := reReplaceAll \"^[0-9]+$\" \"broker $0\" (index .Labels \"broker\") }}{{ $figure := humanizePercentage .Value }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}{{ $broker }} would be using {{ $figure }} of its limit on incoming traffic{{ else if eq $kind \"bytes-out\" }}{{ $broker }} would be using {{ $figure }} of its ceiling on bytes out{{ else if eq $kind \"batches\" }}{{ $broker }} would be using {{ $figure }} of its ceiling on batches{{ else if eq $kind \"pending-limit\" }}{{ $broker }} would be using {{ $figure }} of the limit that a later search found{{ else if eq $kind \"handlers\" }}{{ $broker }}'s request handlers would be at {{ $figure }} of their safe load{{ else if eq $kind \"network-threads\" }}{{ $broker }}'s network threads would be at {{ $figure }} of their safe load{{ else if eq $kind \"cpu\" }}{{ $broker }}'s CPU would be {{ $figure }} busy{{ else if eq $kind \"network-in\" }}{{ $broker }}'s inbound network link would be {{ $figure }} full{{ else if eq $kind \"network-out\" }}{{ $broker }}'s outbound network link would be {{ $figure }} full{{ else if eq $kind \"disk-space\" }}{{ $broker }}'s disk would be {{ $figure }} full{{ else if eq $kind \"disk-io\" }}{{ $broker }}'s disk would be {{ $figure }} busy with I/O{{ else if eq $kind \"partitions\" }}{{ $broker }}'s partition count would be at {{ $figure }} of what is advised{{ else if eq $kind \"connections\" }}{{ $broker }}'s connections or open files would be at {{ $figure }} of their limit{{ else }}{{ $kind }} at {{ $figure }} on {{ $broker }}{{ end }}.{{ else }}{{ end }}{{ with $values.estimated }} Its limit is only an estimate from history.{{ else }}{{ end }}{{ with $values.cause }} {{ index .Labels \"reason\" }}{{ else }}{{ end }}"
          description: "The largest rack cannot go: a survivor would be too full, or partitions or the controllers need it. {{ with $values.resource }}{{ $kind := index .Labels \"kind\" }}{{ if eq $kind \"boundary\" }}\"kafka-headroom explain\" names the topic and the client behind a rise. Slow that producer down or give it a quota. If only one broker is hot, move leaders off it. If all are, add brokers. {{ else if eq $kind \"bytes-out\" }}\"kafka-headroom explain\" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. If only one broker is hot, move leaders off it. {{ else if eq $kind \"batches\" }}The batches are too small. \"kafka-headroom explain\" names the topic and the client behind a rise. Raise linger.ms and batch.size there, or give it a request_percentage quota. If only one broker is hot, move leaders off it. {{ else if eq $kind \"pending-limit\" }}Run \"kafka-headroom limits list\", then activate the new limit or dismiss it. {{ else if eq $kind \"handlers\" }}\"kafka-headroom explain\" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic. {{ else if eq $kind \"network-threads\" }}Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart. {{ else if eq $kind \"cpu\" }}Look for recompression, TLS handshakes, tiny batches or another process on the host. If only one broker is hot, move leaders off it. If all are, add cores or brokers. {{ else if eq $kind \"network-in\" }}The link carries writes and replication. \"kafka-headroom explain\" names the topic and the client behind a rise. Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind \"network-out\" }}The link carries reads and replication. \"kafka-headroom explain\" names the topic and the client behind a rise. Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind \"disk-space\" }}Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. {{ else if eq $kind \"disk-io\" }}Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first. {{ else if eq $kind \"partitions\" }}Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them. {{ else if eq $kind \"connections\" }}Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too. {{ else }}{{ end }}{{ else }}{{ end }}Run \"kafka-headroom can-lose\" with --scenario largest-rack. Then add brokers, or spread the replicas over the racks."
          resource: '{{ with $values.resource }}{{ index .Labels "kind" }}{{ else }}none{{ end }}'
          cause: '{{ with $values.cause }}{{ index .Labels "reason" }}{{ else }}none{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomcannotloserack'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count_over_time((((max by (kafka_cluster) (last_over_time(kafka_headroom_rack_loss_refused[2m])) > 0 or max by (kafka_cluster) (last_over_time(kafka_headroom_resource_after_rack_loss_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > 0)[329999ms:30s]) >= 11
                or 0 * count_over_time((((max by (kafka_cluster) (last_over_time(kafka_headroom_rack_loss_refused[2m])) > 0 or max by (kafka_cluster) (last_over_time(kafka_headroom_resource_after_rack_loss_ratio[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_near_limit_threshold_ratio[2m])))
                unless on (kafka_cluster) max_over_time(kafka_headroom_load_test_running[2m]) == 1) > -0.03)[329999ms:30s]))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_loss_info{scenario="largest-rack", code!=""}, "reason", "$1", "code", "(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: resource
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: resource
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker, kind) label_replace(label_replace(topk by (kafka_cluster) (1, kafka_headroom_loss_overload_ratio{scenario="largest-rack"}), "kind", "$1", "resource", "(.*)"), "broker", "$1", "survivor", "(.*)"))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: cause
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: cause
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, label_replace(kafka_headroom_cause_info{resource!="disk-space"} and on (kafka_cluster) kafka_headroom_loss_overload_ratio{scenario="largest-rack"}, "reason", "$1", "sentence", "(?s)(.*)")))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: estimated
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: estimated
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_basis_info{basis="estimated"}[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
                  unloadEvaluator:
                    type: lt
                    params:
                      - -0.5
      - uid: kafka-headroom-no-controller
        title: KafkaHeadroomNoController
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }}: no node is the active controller, so no leader can be elected."
          description: No node is the active controller. Restart nothing that still runs, and bring a majority of the controllers back. If they are all running, have each of them scraped.
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomnocontroller'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) (last_over_time(kafka_headroom_controller_missing[2m])) - 0)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_controller_missing[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-degraded
        title: KafkaHeadroomDegraded
        condition: holds
        for: 0s
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kafka_cluster }}: {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }} has been down or catching up for over 15m. Brokers in that state: {{ with $values.figure }}{{ humanize .Value }}{{ else }}unknown{{ end }}.'
          description: One broker has been down or catching up for longer than a restart takes. Bring the broker back. If it is gone for good, move its replicas, and take it out of expectedBrokers or the exporters.
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomdegraded'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (count by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_presence_info{presence=~"down|catching-up"}[2m]))
                and on (kafka_cluster, broker) last_over_time(kafka_headroom_broker_presence_info{presence=~"down|catching-up"}[2m] offset 15m)
                unless on (kafka_cluster, broker) last_over_time(kafka_headroom_broker_presence_info{presence="up"}[15m])))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_presence_info{presence=~"down|catching-up"}[2m]))
                and on (kafka_cluster, broker) last_over_time(kafka_headroom_broker_presence_info{presence=~"down|catching-up"}[2m] offset 15m)
                unless on (kafka_cluster, broker) last_over_time(kafka_headroom_broker_presence_info{presence="up"}[15m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (count by (kafka_cluster) (max by (kafka_cluster, broker) (last_over_time(kafka_headroom_broker_presence_info{presence=~"down|catching-up"}[2m]))
                and on (kafka_cluster, broker) last_over_time(kafka_headroom_broker_presence_info{presence=~"down|catching-up"}[2m] offset 15m)
                unless on (kafka_cluster, broker) last_over_time(kafka_headroom_broker_presence_info{presence="up"}[15m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-metrics-missing
        title: KafkaHeadroomMetricsMissing
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kafka_cluster }}: the metrics of {{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }} have been missing or old for over 5m.'
          description: Metrics are missing or old. Run "kafka-headroom check" on the cluster, which names the cause.
          broker: '{{ with $values.subject }}{{ index .Labels "broker" }}{{ else }}one or more brokers{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroommetricsmissing'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (min by (kafka_cluster) (last_over_time(kafka_headroom_metrics_missing[2m])) == 1)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker) topk by (kafka_cluster) (1, kafka_headroom_broker_presence_info{presence="metrics-missing"}))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-runner-gone
        title: KafkaHeadroomRunnerGone
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }}: no runner has watched it for over 5m."
          description: No runner reports on a cluster that had one within the last day. Restart the runner, or repair its scrape. If the cluster was removed on purpose, silence this for a day.
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomrunnergone'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]) or 0 * last_over_time(kafka_headroom_cluster_info{kafka_cluster!=""}[24h]))) + on (kafka_cluster) group_left () (group by (kafka_cluster) (last_over_time(kafka_headroom_metrics_missing{kafka_cluster!=""}[24h]) unless ignoring (kafka_cluster, version, pod, replica, prometheus_replica, __replica__, receive_replica) kafka_headroom_build_info)
                unless on (kafka_cluster) kafka_headroom_cluster_info)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]) or 0 * last_over_time(kafka_headroom_cluster_info{kafka_cluster!=""}[24h]))) - 1
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]) or 0 * last_over_time(kafka_headroom_cluster_info{kafka_cluster!=""}[24h]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-no-runner
        title: KafkaHeadroomNoRunner
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          summary: No Kafka Headroom runner is scraped, so none of its alerts can fire.
          description: No runner has been scraped within the last day. Start "kafka-headroom serve", and add its scrape job to Prometheus.
          dashboard_url: '{{ $url := "" }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomnorunner'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: (absent_over_time(kafka_headroom_build_info[24h])) or vector(-1)
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-label-lost
        title: KafkaHeadroomLabelLost
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          summary: A Kafka Headroom runner's kafka_cluster label is lost, so the alerts take all its clusters for one.
          description: "A runner's series reach Prometheus without their own kafka_cluster label. Upgrade a runner that is older than these rules, and set honor_labels: true on its scrape job."
          dashboard_url: '{{ $url := "" }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomlabellost'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: (count(kafka_headroom_cluster_info{kafka_cluster=""} or kafka_headroom_cluster_info{exported_kafka_cluster!=""})) or vector(-1)
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-line-ahead
        title: KafkaHeadroomLineAhead
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kafka_cluster }}: its daily peaks ({{ with $values.resource }}{{ $kind := index .Labels "kind" }}{{ if eq $kind "boundary" }}Traffic in{{ else if eq $kind "bytes-out" }}Bytes out{{ else if eq $kind "batches" }}Batches{{ else if eq $kind "pending-limit" }}Pending limit{{ else if eq $kind "handlers" }}Handler time{{ else if eq $kind "network-threads" }}Network threads{{ else if eq $kind "cpu" }}CPU{{ else if eq $kind "network-in" }}Network in{{ else if eq $kind "network-out" }}Network out{{ else if eq $kind "disk-space" }}Disk space{{ else if eq $kind "disk-io" }}Disk I/O{{ else if eq $kind "partitions" }}Partitions{{ else if eq $kind "connections" }}Connections{{ else }}{{ $kind }}{{ end }}{{ else }}unknown{{ end }}) are forecast to be at the headroom line in {{ with $values.figure }}{{ humanizeDuration .Value | reReplaceAll "( 0[hms])+$" "" }}{{ else }}unknown{{ end }} (threshold: {{ with $values.threshold }}{{ humanizeDuration .Value | reReplaceAll "( 0[hms])+$" "" }}{{ else }}unknown{{ end }}).'
          description: The daily peaks have reached the headroom line, or are forecast to reach it soon. {{ with $values.resource }}{{ $kind := index .Labels "kind" }}{{ if eq $kind "boundary" }}"kafka-headroom explain" names the topic and the client behind a rise. Slow that producer down or give it a quota. If only one broker is hot, move leaders off it. If all are, add brokers. {{ else if eq $kind "bytes-out" }}"kafka-headroom explain" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. If only one broker is hot, move leaders off it. {{ else if eq $kind "batches" }}The batches are too small. "kafka-headroom explain" names the topic and the client behind a rise. Raise linger.ms and batch.size there, or give it a request_percentage quota. If only one broker is hot, move leaders off it. {{ else if eq $kind "pending-limit" }}Run "kafka-headroom limits list", then activate the new limit or dismiss it. {{ else if eq $kind "handlers" }}"kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic. {{ else if eq $kind "network-threads" }}Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart. {{ else if eq $kind "cpu" }}Look for recompression, TLS handshakes, tiny batches or another process on the host. If only one broker is hot, move leaders off it. If all are, add cores or brokers. {{ else if eq $kind "network-in" }}The link carries writes and replication. "kafka-headroom explain" names the topic and the client behind a rise. Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "network-out" }}The link carries reads and replication. "kafka-headroom explain" names the topic and the client behind a rise. Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link. {{ else if eq $kind "disk-space" }}Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand. {{ else if eq $kind "disk-io" }}Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first. {{ else if eq $kind "partitions" }}Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them. {{ else if eq $kind "connections" }}Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too. {{ else }}{{ end }}{{ else }}{{ end }}Run "kafka-headroom forecast" for the range of dates, and "kafka-headroom plan" for the brokers to add.
          resource: '{{ with $values.resource }}{{ index .Labels "kind" }}{{ else }}none{{ end }}'
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomlineahead'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (-(min by (kafka_cluster) (last_over_time(kafka_headroom_forecast_crossing_seconds[2m])) - on (kafka_cluster) group_left () max by (kafka_cluster) (last_over_time(kafka_headroom_forecast_crossing_threshold_seconds[2m]))))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: resource
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: resource
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (broker, kind) label_replace(topk by (kafka_cluster) (1, kafka_headroom_forecast_resource_info or on (kafka_cluster) last_over_time(kafka_headroom_forecast_resource_info[2m])), "kind", "$1", "resource", "(.*)"))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (min by (kafka_cluster) (last_over_time(kafka_headroom_forecast_crossing_seconds[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_forecast_crossing_threshold_seconds[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-limit-pending
        title: KafkaHeadroomLimitPending
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }}: limits that wait for a person: {{ with $values.figure }}{{ humanize .Value }}{{ else }}unknown{{ end }}."
          description: A search found a limit that differs too much to replace the active one by itself. Run "kafka-headroom limits list" for the reason. Then activate the new limit, or dismiss it.
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomlimitpending'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) (last_over_time(kafka_headroom_pending_limits[2m])) - 0)
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_pending_limits[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-limit-old
        title: KafkaHeadroomLimitOld
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kafka_cluster }}: its limit is {{ with $values.figure }}{{ humanizeDuration .Value | reReplaceAll "( 0[hms])+$" "" }}{{ else }}unknown{{ end }} old (threshold: {{ with $values.threshold }}{{ humanizeDuration .Value | reReplaceAll "( 0[hms])+$" "" }}{{ else }}unknown{{ end }}).'
          description: The limit is old. Search again. Until then, utilization rests on the old limit.
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomlimitold'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) (last_over_time(kafka_headroom_limit_age_seconds[2m])) - on (kafka_cluster) group_left () min by (kafka_cluster) (last_over_time(kafka_headroom_limit_age_threshold_seconds[2m])))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: figure
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: figure
              expr: |-
                (max by (kafka_cluster) (last_over_time(kafka_headroom_limit_age_seconds[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: threshold
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: threshold
              expr: |-
                (min by (kafka_cluster) (last_over_time(kafka_headroom_limit_age_threshold_seconds[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-limit-lost
        title: KafkaHeadroomLimitLost
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kafka_cluster }} has lost its limit, so its traffic is not judged."
          description: The cluster had a limit and has lost it, so no alert on its utilization can fire. Restore the runner's data folder or the limit file from a backup, import the limit, or search again.
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomlimitlost'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (group by (kafka_cluster) (
                last_over_time(kafka_headroom_limit_lost[2m]) == 1
                or (last_over_time(kafka_headroom_limit_origin_present[2m]) == 0 and on (kafka_cluster, origin) max_over_time(kafka_headroom_limit_origin_present[7d]) == 1)
                or (last_over_time(kafka_headroom_limit_present[2m]) == 0 and on (kafka_cluster) max_over_time(kafka_headroom_limit_present[7d]) == 1 unless on (kafka_cluster) max_over_time(kafka_headroom_limit_origin_present[7d]) == 1)
                ))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-store-failing
        title: KafkaHeadroomStoreFailing
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          summary: A Kafka Headroom runner's database fails, so history and forecasts are missing and no test can run.
          description: A runner's database is damaged, gone, locked, or cannot be written. The runner's log and the page of any of its clusters name the cause and what to do.
          dashboard_url: '{{ $url := "" }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomstorefailing'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: (count(last_over_time(kafka_headroom_problem_info{code=~"store-unavailable"}[2m]))) or vector(-1)
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-config-not-applied
        title: KafkaHeadroomConfigNotApplied
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          summary: A Kafka Headroom runner does not do what its config now says.
          description: A runner refused a changed config, token or certificate, or needs a restart for a change. Its log and the Configuration page name the cause. Mend a refused config before you restart the runner, because it will not start with that config.
          dashboard_url: '{{ $url := "" }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomconfignotapplied'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: (count(last_over_time(kafka_headroom_problem_info{code=~"config-refused|restart-needed"}[2m]))) or vector(-1)
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-replicas-apart
        title: KafkaHeadroomReplicasApart
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          summary: The Kafka Headroom runners cannot stand in for each other.
          description: A runner cannot reach its replica, or the two differ in config, release or clock. Watching goes on. The Configuration page names the runner and the cause. Bring it back, or make the two alike.
          dashboard_url: '{{ $url := "" }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomreplicasapart'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: (count(last_over_time(kafka_headroom_problem_info{code=~"replica-unreachable|replica-differs"}[2m]))) or vector(-1)
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-certificate-expiring
        title: KafkaHeadroomCertificateExpiring
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: Error
        labels:
          severity: warning
        annotations:
          summary: A Kafka Headroom runner's certificate expires soon. Prometheus will then stop scraping it.
          description: A runner's certificate has under a tenth of its life left, and under two weeks. Renew the files that api.tls names. The runner takes them up by itself.
          dashboard_url: '{{ $url := "" }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomcertificateexpiring'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: (count(last_over_time(kafka_headroom_problem_info{code=~"certificate-expiring"}[2m]))) or vector(-1)
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: kafka-headroom-limit-misfit
        title: KafkaHeadroomLimitMisfit
        condition: holds
        for: 5m
        keepFiringFor: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kafka_cluster }}: its limit no longer fits ({{ with $values.subject }}{{ index .Labels "reason" }}{{ else }}unknown{{ end }}).'
          description: The limit has another Kafka version, acks, replication or tiering than the cluster, is contradicted by its traffic, or cannot be read. Utilization may be wrong or absent. Run "kafka-headroom check" on the cluster, which names the cause. Then search again, or repair the limit file.
          dashboard_url: '{{ $url := "" }}{{ with $values.links }}{{ $url = or (index .Labels "grafana_url") $url }}{{ end }}{{ reReplaceAll "/*([?#].*)?$" "" $url }}/a/headroom-kafka-app?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}'
          runbook_url: '{{ $url := "docs/alerts.md" }}{{ with $values.links }}{{ $url = or (index .Labels "runbook_url") $url }}{{ end }}{{ reReplaceAll "#.*" "" $url }}#kafkaheadroomlimitmisfit'
        data:
          - refId: excess
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: excess
              expr: |-
                0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) + on (kafka_cluster) group_left () (max by (kafka_cluster) (last_over_time(kafka_headroom_limit_misfit_info{reason!="old"}[2m])))
                or on (kafka_cluster) 0 * topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) - 1
              instant: true
              range: false
          - refId: subject
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: subject
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on (kafka_cluster) group_left (reason) topk by (kafka_cluster) (1, last_over_time(kafka_headroom_limit_misfit_info{reason!="old"}[2m])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: links
            datasourceUid: prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: links
              expr: |-
                (topk by (kafka_cluster) (1, max without (job, instance, pod, replica, prometheus_replica, __replica__, receive_replica) (last_over_time(kafka_headroom_cluster_info[2m]))) * on () group_left (grafana_url, runbook_url) topk(1, kafka_headroom_links_info or 0 * last_over_time(kafka_headroom_links_info[24h])))
                or on () label_replace(vector(0), "placeholder", "true", "", "")
              instant: true
              range: false
          - refId: holds
            datasourceUid: __expr__
            model:
              refId: holds
              type: threshold
              expression: excess
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
