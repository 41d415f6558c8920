package io.bloomline.bench.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostNamesTest {
    @Test
    void readsAListAndAHostsFileAlike(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("hosts"), "# note\r\n\r\n127.0.0.1\ta.example # why\r\nb.example \nb.example");

        assertThat(HostNames.read(file).names()).containsExactly("a.example", "b.example");
    }

    @Test
    void everyIdHasANameOfItsOwn() {
        HostNames hosts = new HostNames(List.of("example", "1.example"));

        assertThat(LongStream.range(0, 5000).mapToObj(hosts::name)).doesNotHaveDuplicates();
    }
}
