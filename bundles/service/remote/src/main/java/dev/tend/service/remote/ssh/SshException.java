package dev.tend.service.remote.ssh;

import java.io.IOException;
import java.util.List;

/** Why a connection could not be made or has ended, with the cure if one is known. */
public final class SshException extends IOException {
  private static final long serialVersionUID = 1L;
  private static final int SSH_ITSELF = 255;

  private final boolean temporary;

  public SshException(String message, boolean temporary) {
    super(message);
    this.temporary = temporary;
  }

  /** Whether another attempt may work, as after a network fault but not with a wrong key. */
  public boolean isTemporary() {
    return temporary;
  }

  public SshException asTemporary() {
    return new SshException(String.valueOf(getMessage()), true);
  }

  static SshException explain(List<String> errorLines, int status, SshOptions options) {
    String all = String.join("\n", errorLines);
    String login = "ssh " + String.join(" ", options.destination());
    if (all.contains("HOST IDENTIFICATION HAS CHANGED")) {
      String port = options.target().port();
      String name = options.target().name();
      String removal =
          errorLines.stream()
              .filter(line -> line.startsWith("ssh-keygen "))
              .findFirst()
              .orElse("ssh-keygen -R " + (port.isEmpty() ? name : "'[" + name + "]:" + port + "'"));
      return permanent(
          "its host key has changed, so this may be another machine; if you know why, forget the old key with: %s; then accept the new one with: %s"
              .formatted(removal, login));
    } else if (all.contains("Host key verification failed")) {
      return permanent(
          "its host key is not in known_hosts; check the fingerprint and accept it with: " + login);
    } else if (status == SSH_ITSELF && all.contains("Permission denied (")) {
      return permanent(
          "the login was refused; give a key that it accepts (ssh-agent, --ssh-priv-id-rsa), a"
              + " password in the URL, or --allow-interactive");
    } else if (all.contains("sudo: ") && status != SSH_ITSELF) {
      return permanent(
          errorLines.getLast() + "; --sudo needs sudo there, with NOPASSWD for this user");
    } else if (all.matches("(?s).*\\bssh: not found.*")) {
      return permanent(
          "this machine has no ssh; install OpenSSH's client (on Debian: openssh-client)");
    }
    String last = errorLines.isEmpty() ? "the connection has ended" : errorLines.getLast();
    // A status above 128 means that ssh has lost the connection, or that a signal ended a process.
    return new SshException(last, status > 128);
  }

  static SshException permanent(String message) {
    return new SshException(message, false);
  }
}
