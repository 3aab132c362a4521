package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** After a successful apply, a second finds nothing, and the programs obey what was set. */
@OnTestHost
class OnePassIsEnoughTest {
  @AutoClose private static final TestHost HOST = TestHost.boot("tools");
  @AutoClose private final TestSite site = HOST.site();

  @Test
  void kindsThatAffectEachOtherAreAllInOrderAfterOneApplyWithoutAnyWrittenEdge()
      throws IOException {
    site.shell(
        """
        ssh-keygen -q -t ed25519 -N '' -f id; ssh-keygen -A; mkdir -p /run/sshd
        sysctl -q net.ipv4.ip_forward=1 net.ipv4.conf.all.accept_redirects=0
        groupadd crew; useradd -g crew leaver
        useradd -m keyed; mkdir ~keyed/.ssh; echo "# mine" > ~keyed/.ssh/authorized_keys
        useradd -m -u 3000 moved; touch /srv/moved.log; chown moved: /srv/moved.log
        printf 'permitrootlogin yes\\nmatch Group sftp\\n  X11Forwarding no\\n' >> /etc/ssh/sshd_config
        echo 'PasswordAuthentication yes' > /etc/ssh/sshd_config.d/50-cloud.conf
        echo 'net.ipv4.tcp_syn_retries = 9' > /etc/sysctl.d/zz-old.conf
        """);
    site.resources(
        """
        sysctl:
        - {name: net.ipv4.conf.all.accept_redirects, value: 0}
        - {name: net.ipv4.ip_forward, value: 0}
        - {name: net.ipv4.tcp_syn_retries, value: 3}
        group:
        - {name: crew, state: absent}
        - {name: staff2, gid: 3100}
        user:
        - {name: leaver, state: absent}
        - {name: moved, uid: 3001, group: staff2}
        - {name: ann, homedir: /srv/data/ann, create_home: true, groups: [app]}
        - {name: app}
        mount:
        - {name: /srv/data, device: tmpfs, type: tmpfs, options: {size: 4m, noexec: }}
        ssh_authorized_key:
        - {name: ann, user: ann, key: "%1$s"}
        - {name: keyed, user: keyed, key: "%1$s"}
        augeas:
        - name: sshd
          file: /etc/ssh/sshd_config
          lens: Sshd.lns
          sets:
          - {path: PermitRootLogin, value: no}
          - {path: PasswordAuthentication, value: no}
          - {path: AllowUsers/1, value: ann}
          - {path: AllowUsers/2, value: app}
        line:
        - {name: old, file: /etc/sysctl.d/zz-old.conf, state: absent, match: "^[[:space:]]*net"}
        - {name: app, file: /srv/data/app.conf, content: port 1}
        file:
        - {name: /srv/data/, mode: "0751", group: app}
        - {name: /srv/data/app.conf, owner: app, mode: "0640"}
        - {name: /srv/moved.log, owner: moved, group: staff2}
        - {name: /etc/ssh/sshd_config.d/50-cloud.conf, state: absent}
        - {name: /home/keyed/.ssh/, purge: true}
        - {name: /etc/hostname, mode: "0444"}
        - name: /etc/systemd/system/job.service
          content: "[Service]\\nType=oneshot\\nExecStart=true\\n"
        cron: [{name: job, time: daily}]
        svc: [{name: ssh, state: running}]
        hostname: [{name: name, hostname: renamed}]
        """
            .formatted(site.shell("cut -d' ' -f2 id.pub")));

    site.tend("plan", TestSite.GRAPH).finish().succeeded();
    assertThat(site.apply().succeeded().all()).doesNotContain("failed");
    assertThat(site.apply().succeeded().out()).startsWith("0 changed");

    assertThat(site.shell("cat ~keyed/.ssh/authorized_keys")).startsWith("# mine\nssh-ed25519");
    assertThat(site.shell("sshd -T").lines())
        .contains("permitrootlogin no", "passwordauthentication no", "allowusers app");
    assertThat(site.shell("stat -c %a:%G /srv/data; ls -A /srv/data/ann; findmnt -n /srv/data"))
        .contains("751:app", ".profile", ".ssh", "noexec");
    assertThat(site.shell("/lib/systemd/systemd-sysctl --prefix=net/ipv4; sysctl net.ipv4"))
        .contains("tcp_syn_retries = 3", "conf.all.accept_redirects = 0");
  }

  @Test
  void aSettingThatWouldNotBeObeyedFailsAndSaysWhy() throws IOException {
    site.install("/etc/sysctl.d/zz-late.conf", "net.ipv4.tcp_retries1 = 5\n");
    site.write("sshd_config", "Include $DIR/sshd_config.d/*.conf\nX11Forwarding yes\n");
    site.write("sshd_config.d/10-first.conf", "# theirs\nx11forwarding yes\nPort 1\n");
    site.shell("useradd -m open; chmod 777 ~open; ssh-keygen -q -t ed25519 -N '' -f id");
    site.resources(
        """
        sysctl: [{name: net.ipv4.tcp_retries1, value: 4}]
        augeas:
        - {name: main, file: $DIR/sshd_config, lens: Sshd.lns, sets: [{path: X11Forwarding, value: no}]}
        - {name: port, file: $DIR/sshd_config, lens: Sshd.lns, sets: [{path: Port, value: 2}]}
        - name: later
          file: $DIR/sshd_config.d/20-new.conf
          lens: Sshd.lns
          sets: [{path: X11Forwarding, value: no}]
        ssh_authorized_key: [{name: open, user: open, key: "%s"}]
        line:
        - {name: on, file: $DIR/conf, content: debug on, match: ^debug}
        - {name: off, file: $DIR/conf, content: debug off, match: ^debug}
        """
            .formatted(site.shell("cut -d' ' -f2 id.pub")));

    assertThat(site.apply().failed().all())
        .contains(
            "/etc/sysctl.d/zz-late.conf:1 is read later",
            site.expand("augeas[main]: failed: sshd obeys $DIR/sshd_config.d/10-first.conf:2"),
            "augeas[later]: failed: sshd obeys",
            "augeas[port]: changed",
            "while others can write to /home/open",
            "they contradict each other")
        .containsOnlyOnce("is read later");
  }

  @Test
  void aTmpfsTakesANewModeAndIsNotUndoneWhileItHoldsFiles() throws IOException {
    for (String mode : new String[] {"0700", "0750"}) {
      site.resources(
          "mount: [{name: /mnt/t, device: tmpfs, type: tmpfs, options: {mode: '%s'}, on_remove: undo}]"
              .formatted(mode));
      site.apply().succeeded();
    }
    assertThat(site.shell("stat -c %a /mnt/t; echo kept > /mnt/t/work")).isEqualTo("750");
    assertThat(site.apply("--destroy").succeeded().all()).contains("it holds files");
    assertThat(site.shell("cat /mnt/t/work")).isEqualTo("kept");
  }
}
