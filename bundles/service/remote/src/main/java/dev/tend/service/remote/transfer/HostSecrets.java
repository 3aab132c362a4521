package dev.tend.service.remote.transfer;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.gapi.Keyring;
import dev.tend.control.spi.SecretService;
import dev.tend.service.remote.protocol.Message;
import dev.tend.service.remote.protocol.MessageChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Notes the secrets that one host's graph opens with the initiator's keys, and encrypts them afresh
 * to the key of that host's prefix. Only the thread that builds the manifest may use it, except to
 * hand over that key.
 */
public final class HostSecrets implements Keyring {
  /** Starts the bundle for encrypted secrets, which most graphs never need. */
  public interface ServiceStarter {
    SecretService start() throws Failure;
  }

  private record Sent(Bytes secret, Bytes encrypted) {}

  private final Keyring initiator;
  private final ServiceStarter service;
  private final MessageChannel channel;
  private final BlockingQueue<String> announcedKey = new ArrayBlockingQueue<>(1);
  private final Map<String, Bytes> opened = new HashMap<>();

  /** Each encryption gives other bytes, which would make the host load its graph again. */
  private final Map<String, Sent> sent = new HashMap<>();

  private @Nullable Failure refusal;
  private @Nullable String hostKey;

  public HostSecrets(Keyring initiator, ServiceStarter service, MessageChannel channel) {
    this.initiator = initiator;
    this.service = service;
    this.channel = channel;
  }

  public void onHostKey(String publicKey) {
    announcedKey.offer(publicKey);
  }

  void beginLoad() {
    opened.clear();
    refusal = null;
  }

  @Override
  public List<Path> keyFiles() throws Failure {
    return initiator.keyFiles();
  }

  @Override
  public Optional<Bytes> decrypt(String name, Bytes encrypted) throws Failure {
    try {
      Optional<Bytes> secret = initiator.decrypt(name, encrypted);
      secret.ifPresent(it -> opened.put(name, it));
      return secret;
    } catch (Failure e) {
      refusal = Objects.requireNonNullElse(refusal, e);
      throw e;
    }
  }

  /** Other mistakes are left for the host to report, but it would blame this one on its own key. */
  void requireAllOpened() throws Failure {
    if (refusal != null) {
      throw new Failure("on the initiator, " + refusal.message());
    }
  }

  /** What the host gets in place of a file, if the last load has opened that as a secret. */
  Optional<Bytes> encryptedForHost(Path file) throws Failure, InterruptedException {
    String name = file.toString();
    Bytes secret = opened.get(name);
    if (secret == null) {
      return Optional.empty();
    }
    Sent last = sent.get(name);
    if (last == null || !last.secret().equals(secret)) {
      last = new Sent(secret, service.start().encrypt(secret, hostKey()));
      sent.put(name, last);
    }
    return Optional.of(last.encrypted());
  }

  private String hostKey() throws InterruptedException {
    if (hostKey == null) {
      channel.send(Message.of(Message.Type.WANT_KEY));
      hostKey = announcedKey.take();
    }
    return hostKey;
  }
}
