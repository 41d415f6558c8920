package io.bloomline.cli.simulator;

import static io.bloomline.cli.simulator.Shape.Family.CLASSIC;
import static io.bloomline.cli.simulator.Shape.Family.FAST;
import static io.bloomline.cli.simulator.Shape.Family.LINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.Gson;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Uses the page as a person would. The name keeps this class out of a build without the browser profile. */
@ParameterizedClass
@EnumSource(Browser.class)
class SimulatorInBrowser {
    private static final Shape FIRST_SHAPE = new Shape(LINE, 12_288, 6, 1);

    private static Visitor visitor;

    @Parameter
    Browser browser;

    private SimulatorServer server;

    @BeforeParameterizedClassInvocation
    static void start(Browser browser) {
        visitor = new Visitor(browser);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        if (visitor != null) {
            visitor.close();
            visitor = null;
        }
    }

    @BeforeEach
    void open() throws IOException {
        server = SimulatorServer.start(0);
        visitor.resize(1280, 800);
        visitor.open(server.uri());
    }

    /** A later test may get the same port, and with it this test's storage. */
    @AfterEach
    void leave() {
        visitor.script("sessionStorage.clear()");
        server.close();
        assertThat(visitor.takeScriptErrors()).isEmpty();
    }

    @Test
    void theExplanationsStayWhileAKeyIsShown() throws IOException {
        visitor.saveScreenshot("first-visit");
        visitor.ask("#add", "apple");

        assertThat(visitor.text("#intro")).contains("Bloom filter", "false positive");
        assertThat(visitor.text("#bits-legend")).contains("Clear bit", "Set bit");
        assertThat(visitor.text("#terms")).contains("word: 64 bits", "cache line");
        assertThat(visitor.texts("#rates dt")).containsExactly("Measured", "From these bits", "Predicted");
        assertThat(visitor.texts("#rates dd.note")).hasSize(3).noneMatch(String::isBlank);
        assertThat(visitor.boxes("#intro, #bits-legend, #terms")).allMatch(new Box(0, 0, 1280, 800)::contains);
    }

    @Test
    void aKeyIsAbsentThenPresentAtTheEnginesBits() {
        visitor.ask("#lookup", "Müller");
        assertThat(visitor.text("#verdict")).isEqualTo("definitely absent");
        assertThat(visitor.boxes("#pins .clear")).hasSize(6);

        visitor.click("#add");
        visitor.click("#lookup");
        assertThat(visitor.text("#verdict")).isEqualTo("present");
        assertThat(visitor.text("#fill-note")).isEqualTo("6 of 12,288");
        assertThat(listedBits()).isEqualTo(bitsOf("Müller", FIRST_SHAPE));
        assertThat(visitor.text("#touched")).contains("6 bits, in 2 words of 1 cache line");
        assertThat(visitor.boxes(".word .own.set")).hasSize(6);
        assertThat(visitor.script("""
                        const canvas = document.getElementById('bits');
                        const setColour = getComputedStyle(document.querySelector('.swatch.set')).backgroundColor;
                        return [...document.querySelectorAll('#pins .set rect')].map((mark) => mark.getBBox()).filter((box) => {
                          const { data } = canvas.getContext('2d').getImageData(box.x + box.width / 2, box.y + box.height / 2, 1, 1);
                          return `rgb(${data.slice(0, 3).join(', ')})` === setColour;
                        }).length;
                        """))
                .as("marks that lie on a cell drawn as set")
                .isEqualTo(6L);

        visitor.click("#empty");
        assertThat(visitor.text("#fill-note")).isEqualTo("0 of 12,288");
    }

    @Test
    void aSizeIsRoundedWithAReasonAndReturnsInTheClassicLayout() {
        visitor.enter("[name=bits]", "640");
        assertThat(visitor.value("bits")).isEqualTo("512");
        assertThat(visitor.text("#rounding")).contains("640 bits became 512", "Classic");

        visitor.chooseLayout(CLASSIC);
        visitor.choose("hashes", 1);
        visitor.ask("#add", "apple");
        assertThat(visitor.text("#rounding")).isEmpty();
        assertThat(visitor.text("#fill-note")).isEqualTo("1 of 640");
        assertThat(listedBits()).isEqualTo(bitsOf("apple", new Shape(CLASSIC, 640, 1, 1)));

        visitor.chooseLayout(LINE);
        assertThat(visitor.text("#rounding")).contains("1 hash became 2");
    }

    @Test
    void aPartialLastLineDrawsOnlyItsOwnBits() throws IOException {
        visitor.chooseClassic(650, 16);
        visitor.ask("#add", "apple");
        visitor.saveScreenshot("partial-line");

        // Cells this large have gaps between them, so each has one top left corner.
        assertThat(visitor.script("""
                        const canvas = document.getElementById('bits');
                        const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
                        const pixels = new Uint32Array(data.buffer);
                        return pixels.filter((pixel, i) => pixel && !pixels[i - 1] && !pixels[i - width]).length;
                        """)).isEqualTo(650L);
        List<Box> outlines = visitor.boxes("#pins .outline");
        assertThat(outlines).hasSize(2);
        Box last = outlines.get(1);
        assertThat(64 * (last.bottom() - last.top()) / last.width())
                .as("rows, with a margin")
                .isBetween(3.0, 4.0);
    }

    @Test
    void aBadSizeIsExplainedAndTheControlsGoBack() {
        visitor.ask("#add", "apple");
        for (String size : List.of("lots", "", "6.5", "98305")) {
            visitor.enter("[name=bits]", size);

            assertThat(visitor.text(".error")).isEqualTo("The size must be a whole number of bits from 8 to 98,304.");
            assertThat(visitor.value("bits")).isEqualTo("12,288");
        }
        assertThat(visitor.text("#fill-note")).isEqualTo("6 of 12,288");
    }

    @Test
    void aNewShapeGetsTheSameKeys() {
        visitor.ask("#add", "apple");
        visitor.click("[data-pour='1000']");
        visitor.click("#lookup");
        String firstRate = visitor.text("#measured");

        visitor.enter("[name=bits]", "6,144");
        assertThat(visitor.text("#comparison")).contains("from " + firstRate, "to " + visitor.text("#measured"));
        visitor.choose("linesPerKey", 3);
        visitor.choose("hashes", 12);

        assertThat(visitor.text("#keys")).isEqualTo("1,001 keys");
        assertThat(visitor.text("#verdict")).isEqualTo("present");
        assertThat(listedBits()).isEqualTo(bitsOf("apple", new Shape(LINE, 6144, 12, 3)));
        assertThat(visitor.boxes("#plot .measured")).hasSizeGreaterThan(10);

        visitor.chooseLayout(FAST);
        assertThat(visitor.text("#touched")).contains("12 bits, in 3 words of 3 cache lines");
        assertThat(listedBits()).isEqualTo(bitsOf("apple", new Shape(FAST, 6144, 12, 3)));
    }

    @Test
    void aReloadKeepsItsOwnTabAndLeavesOthersAlone() {
        visitor.chooseClassic(640, 1);
        visitor.ask("#add", "apple");
        visitor.inAnotherTab(() -> {
            visitor.open(server.uri());
            for (int reloads = 0; reloads < 8; reloads++) {
                visitor.reload();
            }
            assertThat(visitor.text("#fill-note")).isEqualTo("0 of 12,288");
        });
        visitor.ask("#add", "pear");
        visitor.reload();
        visitor.ask("#lookup", "apple");

        assertThat(visitor.text("#verdict")).isEqualTo("present");
        assertThat(visitor.text("#fill-note")).isEqualTo("2 of 640");
        assertThat(List.of("layout", "bits", "hashes")).map(visitor::value).containsExactly("CLASSIC", "640", "1");
    }

    @Test
    void aStoppedServerIsNamedAndARestartLosesNothing() throws IOException {
        int port = server.address().getPort();
        visitor.ask("#add", "apple");
        server.close();

        visitor.chooseLayout(CLASSIC);
        assertThat(visitor.text(".error")).contains("has stopped", "--port " + port);
        assertThat(visitor.value("layout")).isEqualTo("LINE");

        server = SimulatorServer.start(port);
        visitor.click("#lookup");
        assertThat(visitor.text("#verdict")).isEqualTo("present");
        assertThat(visitor.text(".error")).isEmpty();
    }

    @Test
    void enterRepeatsTheLastAction() {
        visitor.enter("#key", "apple");
        visitor.ask("#lookup", "pear");
        visitor.enter("#key", "plum");
        assertThat(visitor.text("#verdict")).isEqualTo("definitely absent");
        assertThat(visitor.text("#keys")).isEqualTo("1 key");
        assertThat(visitor.text("#enter-hint")).contains("looks the key up");

        visitor.click("#add");
        visitor.enter("#key", "fig");
        assertThat(visitor.text("#keys")).isEqualTo("3 keys");
    }

    @Test
    void anErrorTakesDownTheLastAnswer() {
        visitor.ask("#add", "apple");
        visitor.click("#lookup");
        visitor.ask("#lookup", "x".repeat(201));

        assertThat(visitor.text(".error")).contains("from 1 to 200");
        assertThat(visitor.boxes("#verdict, #evidence *, #pins *")).isEmpty();
    }

    @Test
    void markupInAKeyStaysText() {
        String key = "<i id=\"made\">a</i>  &amp; </script>";
        visitor.enter("#key", key);
        visitor.click("#lookup");

        assertThat(visitor.text("#answer-key")).isEqualTo(key);
        assertThat(visitor.texts("button.key")).containsOnly(key);
        assertThat(visitor.boxes("#made")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1280, 800", "360, 640"})
    void everyPinIsWholeApartAndInView(int width, int height) throws IOException {
        visitor.resize(width, height);
        visitor.ask("#add", "apple");
        visitor.saveScreenshot("added-" + width);
        assertPinsInView(6, new Box(0, 0, width, height));

        for (Shape shape : List.of(new Shape(LINE, 98_304, 16, 1), new Shape(CLASSIC, 64, 32, 1))) {
            visitor.chooseLayout(shape.layout());
            visitor.enter("[name=bits]", Integer.toString(shape.bits()));
            visitor.choose("hashes", shape.hashes());
            visitor.ask("#lookup", "pear");
            visitor.saveScreenshot(shape.bits() + "-bits-" + width);
            assertPinsInView(bitsOf("pear", shape).size(), new Box(0, 0, width, height));
        }
        visitor.ask("#add", "x".repeat(Simulation.MAX_KEY_LENGTH));
        assertThat(visitor.numbers("""
                        return [...document.querySelectorAll('html, button')].map((node) => node.scrollWidth - node.clientWidth);
                        """))
                .as("how far the page, and each button's text, overflows")
                .containsOnly(0.0);
    }

    /** Also takes the picture that the manual shows. */
    @Test
    void aPourFollowsTheCurveAndLeadsToAnExplainedFalsePositive() throws IOException {
        visitor.resize(1280, 1020);
        visitor.click("[data-pour='1000']");
        visitor.click("[data-pour='1000']");
        double predicted = 100 * FIRST_SHAPE.spec().falsePositiveRateAt(2000);
        // The luck of so small a filter moves its rate by about 3% (one standard deviation).
        assertThat(percent("#measured")).isCloseTo(predicted, withinPercentage(15));
        assertThat(percent("#predicted")).isCloseTo(predicted, withinPercentage(1));
        assertThat(pixelsFromDotsToCurve()).hasSizeGreaterThan(20).last().matches(pixels -> pixels < 6);
        assertThat(visitor.texts("#filter-bytes, #set-bytes")).containsExactly("1.5 KiB", "172 KiB");

        visitor.click("#find");
        visitor.saveScreenshot("manual");
        assertThat(visitor.text("#verdict")).isEqualTo("false positive");
        List<Integer> bits = listedBits();
        List<String> suppliers = visitor.texts("button.key");
        assertThat(suppliers).hasSize(6);
        for (int i = 0; i < bits.size(); i++) {
            assertThat(bitsOf(suppliers.get(i), FIRST_SHAPE)).contains(bits.get(i));
        }

        String found = visitor.text("#answer-key");
        visitor.click("button.key");
        assertThat(visitor.texts("#verdict, #answer-key")).containsExactly("present", suppliers.get(0));
        visitor.click("#find");
        assertThat(visitor.text("#answer-key")).startsWith("stranger-").isNotEqualTo(found);

        visitor.click("#log-scale");
        assertThat(pixelsFromDotsToCurve()).first().matches(pixels -> pixels < 6);
    }

    @Test
    void withOneHashTheCurveStartsRightAndStaysAboveCloseDots() throws IOException {
        visitor.chooseClassic(12_288, 1);
        visitor.click("[data-pour='100']");
        visitor.saveScreenshot("one-hash");

        assertApart(visitor.boxes("#plot .measured"));
        assertThat(visitor.boxes("#plot .measured ~ svg .predicted"))
                .as("a curve drawn after the dots")
                .hasSize(1);
        // The first grid line is at 100%, and the next ones are a factor of 10 apart. One key sets 1 bit of 12,288.
        List<Double> heights = visitor.numbers("""
                const [top, next] = [...document.querySelectorAll('#plot .grid')].map((line) => line.y1.baseVal.value);
                return [...document.querySelector('#plot .predicted').points].map(({ y }) => (y - top) / (next - top));
                """);
        assertThat(heights.get(0)).isCloseTo(Math.log10(12_288), within(0.01));
        // A hundred keys give a rate of about 1%, which 100,000 lookups measure to within 2 pixels.
        assertThat(pixelsFromDotsToCurve()).last().matches(pixels -> pixels < 4);
    }

    @Test
    void onlyAFullArrayReadsAsAHundredPercent() throws IOException {
        Shape shape = new Shape(CLASSIC, 12_288, 32, 1);
        int keys = 0;
        try (Simulation simulation = new Simulation(shape.spec())) {
            BitSet set = new BitSet();
            while (set.cardinality() < shape.bits() - 1) {
                simulation.lookUp("key-" + ++keys).bits().forEach(bit -> set.set(bit.index()));
            }
        }
        Api.Choice choice = new Api.Choice(CLASSIC, "12288", 32, 1);
        String setup = new Gson().toJson(Map.of("choice", choice, "additions", List.of(new Addition(null, keys))));
        visitor.script("sessionStorage.setItem('bloomline-setup', arguments[0])", setup);
        visitor.reload();
        assertThat(visitor.texts("#fill, #fill-note")).containsExactly("99.992%", "12,287 of 12,288");

        visitor.enter("[name=bits]", "64");
        assertThat(visitor.text("#fill")).isEqualTo("100%");
    }

    private static void assertPinsInView(int count, Box view) {
        Box frame = visitor.boxes("#bits-frame").get(0);
        assertThat(visitor.boxes("#verdict, #bits-frame")).allMatch(view::contains);
        assertThat(visitor.boxes("#pins circle, #pins rect")).hasSize(2 * count).allMatch(frame::contains);
        assertApart(visitor.boxes("#pins circle"));
    }

    private static void assertApart(List<Box> circles) {
        assertThat(circles).hasSizeGreaterThan(1);
        for (int i = 0; i < circles.size(); i++) {
            Box circle = circles.get(i);
            assertThat(circles.subList(0, i)).allMatch(other -> circle.distanceTo(other) >= circle.width());
        }
    }

    private static List<Double> pixelsFromDotsToCurve() {
        return visitor.numbers("""
                const curve = [...document.querySelector('#plot .predicted').points];
                return [...document.querySelectorAll('#plot .measured')].map((dot) =>
                    Math.min(...curve.map(({ x, y }) => Math.hypot(x - dot.cx.baseVal.value, y - dot.cy.baseVal.value))));
                """);
    }

    private static List<Integer> bitsOf(String key, Shape shape) {
        try (Simulation simulation = new Simulation(shape.spec())) {
            return simulation.lookUp(key).bits().stream().map(Answer.Bit::index).toList();
        }
    }

    private static List<Integer> listedBits() {
        return visitor.texts("#evidence .index").stream()
                .map(index -> Integer.valueOf(index.replace(",", "")))
                .toList();
    }

    private static double percent(String selector) {
        return Double.parseDouble(visitor.text(selector).replace("%", ""));
    }
}
