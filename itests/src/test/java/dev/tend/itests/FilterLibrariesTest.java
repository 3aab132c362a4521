package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The template bundle embeds only parts of its libraries, which its own tests cannot notice. */
class FilterLibrariesTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void eachFilterThatNeedsALibraryFindsIt() throws IOException {
    site.write(
        "t.j2",
        """
        {{ 'p' | password_hash('sha512', 'salt', rounds=5000) }}
        {{ 'p' | password_hash('md5', 'salt') }}
        {{ 'p' | password_hash('bcrypt', '123456789012345678901u', rounds=4, ident='2y') }}
        {{ 'a: [1]' | from_yaml | to_json | from_json | regex_replace('1', '2') }}
        """);
    site.resources("file: [{name: $DIR/out, content: !template t.j2}]");
    site.apply().succeeded();
    assertThat(site.lines("out"))
        .containsExactly(
            "$6$salt$BXyrstkgSyErowvJGOokNhh9f/aSAl7AWKdxdHfngLkMMVQ2ynbYGLpvtENMNa4bjrDa4JmRjGRd/0nlL9Tj31",
            "$1$salt$NS8.kqcTYt.fmSL.V8Lvz/",
            "$2y$04$123456789012345678901uxicmx2oyYzl/ksXzW9hIG4VBIRw1A6i",
            "{'a': [2]}");
  }
}
