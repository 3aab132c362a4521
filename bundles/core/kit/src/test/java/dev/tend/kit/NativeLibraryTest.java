package dev.tend.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class NativeLibraryTest {
  @Test
  void signaturesFollowTheArgumentsAndStringsTheCharset() {
    NativeLibrary libc = NativeLibrary.load("libc.so.6", UTF_8).orElseThrow();

    assertThat(libc.callForInt("abs", -3)).isEqualTo(3);
    assertThat(libc.callForLong("labs", -1L << 40)).isEqualTo(1L << 40);
    assertThat(libc.callForLong("strlen", "é")).isEqualTo(2);
    MemorySegment copy = libc.callForPointer("strdup", "é");
    assertThat(libc.stringAt(copy)).contains("é");
    libc.call("free", copy);
    assertThat(libc.stringAt(MemorySegment.NULL)).isEmpty();
  }

  @Test
  void aLibraryThatIsNotInstalledIsEmpty() {
    assertThat(NativeLibrary.load("libtend-none.so.0", UTF_8)).isEmpty();
  }
}
