package dev.tend.service.remote.transfer;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.service.remote.protocol.Message;
import dev.tend.service.remote.protocol.MessageChannel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Offers a manifest to one child, and sends the content that the child lacks. */
public final class FileSender {
  private static final int CHUNK = 32 << 10;
  private static final int MOST_OFFERS = 10;

  private final MessageChannel channel;
  private final BlockingQueue<List<String>> requestedKeys = new ArrayBlockingQueue<>(1);
  private Map<String, ManifestItem> delivered = Map.of();

  public FileSender(MessageChannel channel) {
    this.channel = channel;
  }

  public void onKeysRequested(List<String> keys) {
    requestedKeys.offer(keys);
  }

  /** Returns once the child has every file, and gives the bytes sent. It is not thread-safe. */
  public long deliver(ManifestBuilder manifests)
      throws IOException, InvalidGraphException, InterruptedException {
    long sent = 0;
    FileManifest manifest = manifests.build();
    for (int offers = 0; !manifest.items.equals(delivered); offers++) {
      if (offers == MOST_OFFERS) {
        throw new Failure("the graph's files keep changing while they are sent");
      } else if (offers > 1) {
        manifest = manifests.build();
      }
      manifest.items.values().forEach(item -> channel.send(item.toMessage()));
      channel.send(Message.of(Message.Type.OFFER));
      List<String> keys = requestedKeys.take();
      if (keys.isEmpty()) {
        delivered = manifest.items;
      }
      for (String key : keys) {
        FileManifest.Content content = manifest.contents.get(key);
        sent += content == null ? 0 : send(key, content);
      }
    }
    return sent;
  }

  private long send(String key, FileManifest.Content content) throws IOException {
    long sent = 0;
    try (InputStream stream = content.open()) {
      for (byte[] chunk = stream.readNBytes(CHUNK);
          chunk.length > 0 && !channel.isClosed();
          chunk = stream.readNBytes(CHUNK)) {
        channel.send(new Message(Message.Type.CHUNK, List.of(), Bytes.copyOf(chunk)));
        sent += chunk.length;
      }
    } catch (NoSuchFileException _) {
      // The file has just been deleted, and a later offer leaves it out.
    } finally {
      channel.send(Message.of(Message.Type.BLOB, key));
    }
    return sent;
  }
}
