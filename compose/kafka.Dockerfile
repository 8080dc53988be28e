# Kafka with the JMX exporter's agent.
FROM apache/kafka:4.4.0
USER root
ADD https://repo1.maven.org/maven2/io/prometheus/jmx/jmx_prometheus_javaagent/1.0.1/jmx_prometheus_javaagent-1.0.1.jar /opt/jmx-exporter.jar
RUN echo "7d61f737fd661610ccc14aea79764faa1ea94a340cbc8f0029b3d2edea3d80c1  /opt/jmx-exporter.jar" | sha256sum -c - && chmod 644 /opt/jmx-exporter.jar
USER appuser
