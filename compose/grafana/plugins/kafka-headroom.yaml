apiVersion: 1
apps:
  - type: headroom-kafka-app
    org_id: 1
    disabled: false
    jsonData:
      runnerUrl: http://runner:9464
    secureJsonData:
      runnerToken: ${HEADROOM_TOKEN}
