package dev.tend.service.remote.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tend.api.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageChannelTest {
  private static MessageChannel reading(byte[] bytes) {
    return new MessageChannel(new ByteArrayInputStream(bytes), OutputStream.nullOutputStream());
  }

  @Test
  void messagesThatWereSentBeforeTheCloseArriveUnchanged() throws Exception {
    List<Message> messages =
        List.of(
            Message.of(Message.Type.LINE, "", "é日本😀\u00ff", "a\0\nb", ""),
            new Message(Message.Type.CHUNK, List.of(), Bytes.copyOf(new byte[] {-1, 0, -1})),
            Message.of(Message.Type.OFFER));
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    MessageChannel sender = new MessageChannel(InputStream.nullInputStream(), sent);
    messages.forEach(sender::send);
    sender.close();
    sender.send(Message.of(Message.Type.EXIT, 0));
    sender.awaitWritten(Duration.ofMinutes(1));

    List<Message> received = new ArrayList<>();
    try (MessageChannel receiver = reading(sent.toByteArray())) {
      assertThatThrownBy(
              () -> {
                while (true) {
                  received.add(receiver.receive());
                }
              })
          .isInstanceOf(EOFException.class);
    }
    assertThat(received).filteredOn(it -> it.type() != Message.Type.HEARTBEAT).isEqualTo(messages);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Welcome to web1\n", "\nWelcome to web1\n"})
  void textFromAnotherProgramIsRefused(String text) {
    try (MessageChannel receiver = reading(text.getBytes(UTF_8))) {
      assertThatThrownBy(receiver::receive).hasMessageContaining("something else than Tend");
    }
  }

  @Test
  void silenceCountsOnlyWhileReceivingAndEachByteEndsIt() throws Exception {
    try (PipedOutputStream peer = new PipedOutputStream();
        MessageChannel channel =
            new MessageChannel(new PipedInputStream(peer), OutputStream.nullOutputStream())) {
      assertThat(channel.countSilentSecond()).isZero();
      FutureTask<Message> received = new FutureTask<>(channel::receive);
      Thread.ofPlatform().daemon().start(received);
      await().until(() -> channel.countSilentSecond() > 2);

      peer.write(Message.Type.HEARTBEAT.code());
      peer.flush();
      await().until(() -> channel.countSilentSecond() == 1);

      peer.write(new byte[Integer.BYTES]);
      peer.flush();
      assertThat(received.get().type()).isEqualTo(Message.Type.HEARTBEAT);
      assertThat(channel.countSilentSecond()).isZero();
    }
  }
}
