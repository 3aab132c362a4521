package dev.tend.control.frame;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.control.socket.ControlFrameType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameStreamTest {
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();

  private FrameStream<ControlFrameType> reading(String bytes) {
    return new FrameStream<>(
        new ByteArrayInputStream(bytes.getBytes(ISO_8859_1)),
        written,
        ControlFrameType.values(),
        4,
        "no frame");
  }

  @Test
  void aFrameHasTheBytesThatTheFirstReleaseSends() throws IOException {
    FrameStream<ControlFrameType> frames = reading("R\0\0\0\4help");

    Frame<ControlFrameType> frame = frames.read();
    frames.write(frame.type(), frame.payload());

    assertThat(frame.type()).isEqualTo(ControlFrameType.RUN);
    assertThat(frame.text()).isEqualTo("help");
    assertThat(written.toString(ISO_8859_1)).isEqualTo("R\0\0\0\4help");
  }

  @ParameterizedTest
  @ValueSource(strings = {"?\0\0\0\0", "R\0\0\0\5large", "R\377\377\377\377"})
  void anUnknownTypeOrAnImpossibleLengthIsRefused(String bytes) {
    assertThatThrownBy(reading(bytes)::read).hasMessage("no frame");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "R\0\0", "R\0\0\0\4he"})
  void aFrameThatIsCutShortIsTheEndOfTheStream(String bytes) {
    assertThatThrownBy(reading(bytes)::read).isInstanceOf(EOFException.class);
  }
}
