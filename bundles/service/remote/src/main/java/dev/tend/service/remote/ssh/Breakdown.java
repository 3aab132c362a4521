package dev.tend.service.remote.ssh;

import java.io.IOException;
import java.util.List;

/** Why a connection could not be made or has ended, with the cure if one is known. */
public final class Breakdown extends IOException {
  private static final long serialVersionUID = 1L;
  private static final int SSH_ITSELF = 255;

  private final boolean passing;

  Breakdown(String message, boolean passing) {
    super(message);
    this.passing = passing;
  }

  /** Whether it may mend itself, like a network's fault and unlike a wrong key. */
  public boolean isPassing() {
    return passing;
  }

  public Breakdown asPassing() {
    return new Breakdown(String.valueOf(getMessage()), true);
  }

  static Breakdown explain(List<String> complaints, int status, SshOptions options) {
    String all = String.join("\n", complaints);
    String login = "ssh " + String.join(" ", options.destination());
    if (all.contains("HOST IDENTIFICATION HAS CHANGED")) {
      String port = options.target().port();
      String name = options.target().name();
      String removal =
          complaints.stream()
              .filter(line -> line.startsWith("ssh-keygen "))
              .findFirst()
              .orElse("ssh-keygen -R " + (port.isEmpty() ? name : "'[" + name + "]:" + port + "'"));
      return lasting(
          "its host key has changed, so this may be another machine; if you know why, forget the old"
              + " key with: "
              + removal
              + "; then accept the new one with: "
              + login);
    } else if (all.contains("Host key verification failed")) {
      return lasting(
          "its host key is not in known_hosts; check the fingerprint and accept it with: " + login);
    } else if (status == SSH_ITSELF && all.contains("Permission denied (")) {
      return lasting(
          "the login was refused; give a key that it accepts (ssh-agent, --ssh-priv-id-rsa), a"
              + " password in the URL, or --allow-interactive");
    } else if (all.contains("sudo: ") && status != SSH_ITSELF) {
      return lasting(
          complaints.getLast() + "; --sudo needs sudo there, with NOPASSWD for this user");
    } else if (all.matches("(?s).*\\bssh: not found.*")) {
      return lasting(
          "this machine has no ssh; install OpenSSH's client (on Debian: openssh-client)");
    }
    String last = complaints.isEmpty() ? "the connection has ended" : complaints.getLast();
    // Above 128, a signal has ended ssh or the child.
    return new Breakdown(last, status > 128);
  }

  static Breakdown lasting(String message) {
    return new Breakdown(message, false);
  }
}
