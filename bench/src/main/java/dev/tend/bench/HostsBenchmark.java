package dev.tend.bench;

import dev.tend.bench.ComparedTool.Tend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Times {@code validate --all-hosts} beside {@code validate} for one host. */
final class HostsBenchmark {
  private static final int HOSTS = 50;
  private static final int APPS = 20;

  /** Ten resources for each application, all of them templated. */
  private static final String GRAPH =
      """
      graph: bench
      inventory: hosts.yml
      resources:
        file:
        - {name: !text "/srv/{{ item.name }}/", each: !var apps, mode: !var folder_mode}
        - {name: !text "/srv/{{ item.name }}/log/", each: !var apps, mode: !var folder_mode}
        - {name: !text "/etc/{{ item.name }}/", each: !var apps, mode: !var folder_mode}
        - name: !text "/etc/{{ item.name }}/app.conf"
          each: !var apps
          content: !template app.conf.j2
          notify: !text "svc[{{ item.name }}]"
        - {name: !text "/etc/{{ item.name }}/env", each: !var apps, content: !text "URL={{ url }}"}
        - name: !text "/etc/nginx/conf.d/{{ item.name }}.conf"
          each: !var apps
          when: '"web" in group_names'
          content: !template site.conf.j2
        - {name: !text "/etc/logrotate.d/{{ item.name }}", each: !var apps, content: !text "/srv/{{ item.name }}/log/* { rotate {{ keep }} }"}
        user:
        - {name: !var item.name, each: !var apps}
        exec:
        - {name: !text "migrate {{ item.name }}", each: !var apps, cmd: !text "/srv/{{ item.name }}/migrate {{ id }}"}
        svc:
        - {name: !var item.name, each: !var apps, state: running}
      """;

  private HostsBenchmark() {}

  static void measure(Tend tend, Path folder) throws IOException, InterruptedException {
    writeInventory(folder);
    Files.writeString(
        folder.resolve("app.conf.j2"),
        """
        listen = {{ address }}:{{ item.port }}
        workers = {{ workers | default(4) * 2 }}
        {% for host in groups.db %}
        database = {{ hostvars[host].address }}
        {% endfor %}
        """);
    Files.writeString(
        folder.resolve("site.conf.j2"),
        """
        server {
          server_name {{ item.name }}.{{ domain }} {{ inventory_hostname }};
          location / { proxy_pass http://{{ address }}:{{ item.port }}; }
        }
        """);
    List<String> one = tend.command("validate", folder, GRAPH);
    List<String> all = new ArrayList<>(one);
    one.add("--hostname=web01");
    all.add("--all-hosts");
    TimingSamples oneTimes = new TimingSamples();
    TimingSamples allTimes = new TimingSamples();
    for (int round = 0; round < 7; round++) {
      oneTimes.add(TimedProcess.time(one, folder));
      allTimes.add(TimedProcess.time(all, folder));
    }
    System.out.printf(
        "| `validate`, %d resources each | one host, s | %d hosts, s | times one host's |%n|---|--:|--:|--:|%n",
        10 * APPS, HOSTS);
    System.out.printf(
        "| | %.2f | %.2f | %.1f |%n",
        oneTimes.median() / 1000, allTimes.median() / 1000, allTimes.median() / oneTimes.median());
  }

  private static void writeInventory(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("hosts.yml"),
        """
        web: {hosts: {"web[01:%d]": }}
        db: {hosts: {"web[01:03]": }}
        prod: {children: {web: , db: }, vars: {domain: example.com}}
        """
            .formatted(HOSTS));
    Path groups = Files.createDirectory(folder.resolve("group_vars"));
    Files.writeString(
        groups.resolve("all.yml"),
        "folder_mode: 0750\nkeep: 7\nurl: 'https://{{ inventory_hostname }}.{{ domain }}/'\n");
    StringBuilder apps = new StringBuilder("apps:\n");
    for (int i = 0; i < APPS; i++) {
      apps.append("- {name: app%d, port: %d}\n".formatted(i, 8000 + i));
    }
    Files.writeString(groups.resolve("web.yml"), apps);
    Path hosts = Files.createDirectory(folder.resolve("host_vars"));
    for (int i = 1; i <= HOSTS; i++) {
      Files.writeString(
          hosts.resolve("web%02d.yml".formatted(i)),
          "id: %d\naddress: 192.0.2.%d\n".formatted(i, i));
    }
  }
}
