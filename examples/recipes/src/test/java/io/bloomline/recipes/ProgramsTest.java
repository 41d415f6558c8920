package io.bloomline.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Runs each main method. */
class ProgramsTest {
    @Test
    void quickStartPrintsWhatItsCommentsSay() throws Throwable {
        String snippet = Snippets.of("QuickStart");
        List<String> promised = Pattern.compile("// (true|false)")
                .matcher(snippet)
                .results()
                .map(comment -> comment.group(1))
                .toList();

        assertThat(snippet).hasLineCount(10);
        assertThat(outputOf(QuickStart::main)).isNotEmpty().isEqualTo(promised);
    }

    @Test
    void eachRecipeRuns() throws Throwable {
        assertThat(outputOf(UrlBlocklist::main))
                .containsExactly("blocked by the first list: false", "blocked by the second list: true");
        assertThat(outputOf(GuardedStore::main)).containsExactly("user:1 is Ada", "user:2 is unknown");
        assertThat(outputOf(Recommendations::main))
                .containsExactly(
                        "user 7 gets [101, 102, 103]", "user 7 gets [104, 105]", "user 8 gets [101, 102, 103]");
        assertThat(outputOf(IngestDedup::main)).containsExactly("4 deliveries of 10000 events, 10000 passed on");
        assertThat(outputOf(OrderGateway::main))
                .containsExactly(
                        "primary accepts A-1: true", "standby accepts A-1: false", "standby accepts A-2: true");
        assertThat(outputOf(FrequencyCap::main)).containsExactly("a request each minute for 10 days: 30 impressions");
        assertThat(outputOf(OrderIds::main))
                .containsExactly("order 1001 accepted", "order 1002 accepted", "order 1001 is a duplicate");
        assertThat(outputOf(FirstClicks::main)).containsExactly("billed", "billed", "a repeat");
        assertThat(outputOf(SegmentIndex::main)).containsExactly("bee may be in segments [0, 2]");
        assertThat(outputOf(GuardedBlocklist::main))
                .contains(
                        "serving a list planned for 2",
                        "refused a list that blocks our own site",
                        "ads.example is blocked: true");
        assertThat(outputOf(MoveFromGuava::main))
                .containsExactly(
                        "ada@old.example known: true, new: false",
                        "bob@new.example known: false, new: true",
                        "bob@new.example known: true, new: false");
        assertThat(outputOf(FilterMetrics::main)).contains("bloom.adds(COUNTER)[filter='orders']; count=500000.0");
    }

    private static List<String> outputOf(ThrowingConsumer<String[]> main) throws Throwable {
        PrintStream original = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, UTF_8));
        try {
            main.accept(new String[0]);
        } finally {
            System.setOut(original);
        }
        return output.toString(UTF_8).lines().toList();
    }
}
