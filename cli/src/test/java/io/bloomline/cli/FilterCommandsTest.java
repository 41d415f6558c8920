package io.bloomline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.bloomline.FilterSpec;
import io.bloomline.KeyType;
import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.CountingBloomFilter;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.GrowingBloomFilter;
import io.bloomline.offheap.WindowedBloomFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class FilterCommandsTest {
    @TempDir
    Path directory;

    private Path filter;

    @BeforeEach
    void nameFilter() {
        filter = directory.resolve("f.bloom");
    }

    private static JsonObject json(Object... args) {
        return JsonParser.parseString(Run.of(args).ok()).getAsJsonObject();
    }

    private static long found(Path filter, String keys) {
        return Long.parseLong(Run.fed(keys, "check", "-c", filter).out().strip());
    }

    private Path built(String name, int from, int to, int capacity) {
        Path file = directory.resolve(name);
        Run.fed(Run.keys(from, to), "build", "-n", capacity, "-o", file).ok();
        return file;
    }

    @Test
    void addGoesIntoAFilterThatWasRebuiltMeanwhileUnlessThatHashesAnotherWay() {
        Path rebuilt = directory.resolve("rebuilt.bloom");
        Run.fed("a\n", "build", "-n", 100, "-o", rebuilt).ok();
        Run.fed(keyAfterRunning("build", "-n", 200, "-o", rebuilt), "add", rebuilt)
                .ok();
        Run.fed("late\n", "check", rebuilt).ok();
        Run.fed(keyAfterRunning("build", "-n", 200, "-i", "-o", rebuilt), "add", rebuilt)
                .refused("run add again");
    }

    /** An input that runs another command before it gives its key. */
    private static InputStream keyAfterRunning(Object... command) {
        return new ByteArrayInputStream("late\n".getBytes(StandardCharsets.UTF_8)) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                Run.fed("a\n", command).ok();
                return super.read(target, offset, length);
            }
        };
    }

    @Test
    void buildSizesItselfForTheDistinctKeys() {
        String keys = Run.keys(0, 150_000);
        Run.fed(keys.repeat(3), "build", "-o", filter).ok();
        assertThat(json("info", filter, "--json").get("expectedKeys").getAsLong())
                .isBetween(150_000L, 156_000L);
        assertThat(found(filter, keys)).isEqualTo(150_000);
        // Five standard errors around 1% of the probes, less the margin in the size.
        assertThat(found(filter, Run.keys(150_000, 250_000))).isBetween(700L, 1160L);

        Run.fed(Run.keys(0, 1000).repeat(50), "build", "-o", filter).ok();
        assertThat(json("info", filter, "--json").get("expectedKeys").getAsLong())
                .isEqualTo(1000);
    }

    @Test
    void buildRefusesToOverfillAndNamesACapacityThatWorks() throws IOException {
        byte[] before = Files.readAllBytes(built("f.bloom", 0, 10, 10));
        String keys = Run.keys(0, 100_000);
        String capacity = Run.fed(keys, "build", "-n", 10, "-o", filter).suggestedCapacity();
        assertThat(filter).hasBinaryContent(before);
        assertThat(capacity).isEqualTo("100000");
        Run.fed(keys, "build", "-n", "90k", "-o", filter).ok();
        Run.fed(keys, "build", "-n", "80k", "-o", filter).refused("twice");
    }

    @Test
    void buildKeepsAnOldFilterAndItsInputsFromHarm() throws IOException {
        byte[] before = Files.readAllBytes(built("f.bloom", 0, 10, 10));
        Run.fed("\n", "build", "-o", filter).refused("no keys", "-n");
        Run.fed("\n", "build", "-n", 10, "-o", filter).refused("no keys", "/dev/null");
        assertThat(filter).hasBinaryContent(before);
        Run.of("build", "/dev/null", "-n", 10, "-o", filter).ok();
        Run.assertHoldsExactly(filter);
        Path list = Files.writeString(directory.resolve("list.txt"), "a\n");
        Run.of("build", list, "-o", list).refused("is an input");
        Run.of("build", list, "-o", directory).refused("regular file");
        Run.of("build", list, "-o", directory.resolve("no/f.bloom")).refused("directory");
        assertThat(list).hasContent("a\n");
    }

    @Test
    void checkHasTheHabitsOfGrep() {
        Run.fed("a\nb\n", "build", "-p", "1e-9", "--seed", -3, "-o", filter).ok();
        String lines = " a \r\nc\n\nb\na";
        assertThat(Run.fed(lines, "check", filter).ok()).isEqualTo(" a \r\nb\na\n");
        assertThat(Run.fed(lines, "check", "-v", filter, "-").ok()).isEqualTo("c\n");
        assertThat(Run.fed(lines, "check", "-vc", filter).ok()).isEqualTo("1\n");
        assertThat(Run.fed(lines, "check", "-q", filter).ok()).isEmpty();
        assertThat(Run.fed("c\n", "check", "-q", filter).status()).isEqualTo(1);
        assertThat(Run.fed("", "check", filter).status()).isEqualTo(1);
        Run.of("check", directory.resolve("gone")).refused("gone: no such file");
    }

    @Test
    void checkSaysWhenItsFilterIsFarAboveItsRate() throws IOException {
        assertThat(Run.fed("a\n", "check", built("f.bloom", 0, 1000, 1000)).err())
                .isEmpty();
        try (BloomFilter overfilled = BloomFilter.openReadWrite(filter)) {
            Run.keys(1000, 2000).lines().forEach(overfilled::add);
        }
        assertThat(Run.fed("a\n", "check", filter).err()).contains("overfilled", "1% was planned");
    }

    @Test
    void aFilterRecordsThatItIsFastOrIgnoresCase() throws IOException {
        Run.fed("Ads.Example\nads.example\n", "build", "-i", "--fast", "-n", 9, "-p", "1e-9", "-o", filter)
                .ok();
        assertThat(Filters.describe(filter).spec())
                .isEqualTo(FilterSpec.ofBytes(9, 1e-9).fast().ignoringCase());
        assertThat(found(filter, "ADS.EXAMPLE\nother\n")).isEqualTo(1);
        assertThat(Run.of("info", filter).ok()).contains("ignoring case", "fast");
        assertThat(Run.fed("a\nA\nÄ\nä\n", "dedup", "-i", "--fast").ok()).isEqualTo("a\nÄ\nä\n");
        assertThat(json("plan", "-n", "1M", "--fast", "--json")
                        .get("sizeInBytes")
                        .getAsLong())
                .isEqualTo(FilterSpec.ofBytes(1_000_000, 0.01).fast().sizeInBytes());

        Path caseMatters = built("other", 0, 1, 1);
        Run.fed("KEY-0\n", "check", "-i", caseMatters).refused("without -i");
        Run.fed("KEY-0\n", "add", "-i", caseMatters).refused("without -i");
    }

    @Test
    void aDamagedFilterIsAnError() throws IOException {
        byte[] bytes = Files.readAllBytes(built("f.bloom", 0, 1000, 1000));
        bytes[bytes.length - 100] ^= 1;
        Files.write(filter, bytes);
        Run.fed("a\n", "check", filter).refused("damaged");
        Run.fed("a\n", "add", filter).refused("damaged");
        Run.of("info", filter).refused("damaged");
        assertThat(filter).hasBinaryContent(bytes);
    }

    @Test
    void addReachesAFilterThatIsMapped() throws IOException {
        built("f.bloom", 0, 0, 100_000);
        try (BloomFilter writer = BloomFilter.openReadWrite(filter);
                MembershipQuery reader = BloomFilter.openReadOnly(filter)) {
            writer.add("mine");
            Run.fed(Run.keys(0, 70_000), "add", filter).ok();
            assertThat(reader.mightContain("key-69999")).isTrue();
            assertThat(json("info", filter, "--json").get("sealed").getAsBoolean())
                    .isFalse();
            Run.fed("a\n", "build", "-o", filter).refused("a writer has it mapped");
        }
        assertThat(found(filter, Run.keys(0, 70_000) + "mine\n")).isEqualTo(70_001);
    }

    @Test
    void addChangesNothingWhenItRefuses() throws IOException {
        byte[] before = Files.readAllBytes(built("f.bloom", 0, 1000, 1000));
        Run.fed(Run.keys(0, 1000).repeat(3), "add", filter).ok();
        Run.fed("new\nbad\0\n", "add", filter).refused("line 2");
        for (int total : new int[] {1500, 50_000}) {
            String capacity = Run.fed(Run.keys(1000, total), "add", filter).suggestedCapacity();
            assertThat(Long.parseLong(capacity)).isBetween((long) total, total * 115L / 100);
        }
        assertThat(filter).hasBinaryContent(before);
    }

    @Test
    void addCheckAndInfoTakeEveryKind() throws IOException {
        FilterSpec spec = FilterSpec.ofLongs(100, 1e-6);
        Map<String, MembershipFilter> kinds = Map.of(
                "plain", BloomFilter.allocate(FilterSpec.classic(KeyType.LONG, 6400, 5)),
                "counting", CountingBloomFilter.allocate(spec),
                "growing", GrowingBloomFilter.allocate(spec),
                "windowed", WindowedBloomFilter.allocate(spec, Duration.ofHours(1)));
        for (var kind : kinds.entrySet()) {
            try (MembershipFilter made = kind.getValue()) {
                made.add(1);
                made.save(filter);
            }
            Run.fed("2\n", "add", filter).ok();
            assertThat(Run.fed("1\n2\n3\n", "check", filter).ok()).isEqualTo("1\n2\n");
            assertThat(Run.of("info", filter).ok()).contains(kind.getKey(), "long");
        }
        assertThat(directory.toFile().list()).containsExactly("f.bloom");
    }

    @Test
    void mergeUnitesAndIntersects() throws IOException {
        Path low = built("low", 0, 6000, 10_000);
        Path high = built("high", 4000, 10_000, 10_000);
        Path all = built("all", 0, 10_000, 10_000);
        Run.of("merge", low, high, "-o", filter).ok();
        assertThat(filter).hasSameBinaryContentAs(all);
        Run.of("merge", low, high, "--intersect", "-o", filter).ok();
        assertThat(found(filter, Run.keys(4000, 6000))).isEqualTo(2000);
        assertThat(found(filter, Run.keys(0, 4000))).isLessThan(40);
        Run.of("merge", low, high, "-o", high).ok();
        assertThat(high).hasSameBinaryContentAs(all);
    }

    @Test
    void mergeRefusesAnOverfullOrMismatchedResult() {
        Path low = built("low", 0, 5000, 5000);
        Run overfull = Run.of("merge", low, built("high", 5000, 10_000, 5000), "-o", filter);
        assertThat(Long.parseLong(overfull.suggestedCapacity())).isBetween(10_000L, 11_000L);
        Run.of("merge", low, built("large", 0, 1, 9000), "-o", filter).refused("low and", "large differ", "size");
        assertThat(filter).doesNotExist();
    }

    @Test
    void infoAgreesWithTheLibraryAndWithItsOwnBits() throws IOException {
        built("f.bloom", 0, 5000, 10_000);
        JsonObject info = json("info", filter, "--json", "--bits");
        String bits = Run.of("info", filter, "--bits").ok().strip();
        try (BloomFilter loaded = BloomFilter.load(filter)) {
            assertThat(info.get("setBits").getAsLong())
                    .isEqualTo(loaded.stats().setBits())
                    .isEqualTo(bits.replace("0", "").length());
            assertThat(info.get("fillRatio").getAsDouble())
                    .isEqualTo(loaded.stats().fillRatio());
            assertThat(info.get("estimatedKeys").getAsLong()).isBetween(4850L, 5150L);
            assertThat(info.get("falsePositiveRate").getAsDouble())
                    .isEqualTo(loaded.stats().falsePositiveRate());
            assertThat(info.get("sizeInBytes").getAsLong()).isEqualTo(bits.length() / 8);
        }
        assertThat(info.get("bits").getAsString()).isEqualTo(bits);
        assertThat(Run.of("info", filter).ok())
                .contains("plain", "text", "10,000 keys at 1%", "sealed, checksum verified")
                .containsPattern("\\[#{13}\\.{37}]");
    }

    @Test
    void planShowsTheRatesAroundTheLoad() {
        FilterSpec spec = FilterSpec.ofBytes(10_000_000_000L, 0.001);
        JsonObject plan = json("plan", "-n", "1e10", "-p", "0.1%", "--json");
        assertThat(plan.get("sizeInBytes").getAsLong()).isEqualTo(spec.sizeInBytes());
        assertThat(plan.getAsJsonArray("rates"))
                .hasSize(6)
                .allSatisfy(rate -> assertThat(
                                rate.getAsJsonObject().get("falsePositiveRate").getAsDouble())
                        .isEqualTo(spec.falsePositiveRateAt(
                                rate.getAsJsonObject().get("keys").getAsLong())));
        assertThat(Run.of("plan", "-n", "1M", "-p", "1e-9").ok()).contains("MiB", "at 1e-9", "at 0.5x", "at 4x");
        assertThat(json("plan", "-n", 5000, "--json").get("fileBytes").getAsLong())
                .isEqualTo(built("f.bloom", 0, 1, 5000).toFile().length());
        Run.of("plan", "-n", "5e8", "-p", "1e-12").refused("lowest rate");
    }
}
