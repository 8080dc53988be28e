# Enabling the app also imports its dashboards. Do not provision them from files too: Grafana 13 refuses a second owner.
apiVersion: 1
apps:
  - type: headroom-kafka-app
    org_id: 1
    disabled: false
    jsonData:
      runnerUrl: http://runner:9464
    secureJsonData:
      # Without braces. With them Grafana expands the value a second time, which cuts a token at a dollar sign.
      runnerToken: $HEADROOM_TOKEN
