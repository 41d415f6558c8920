package io.bloomline.cli.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomline.FilterSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogEntry;

/** Uses the page as a person would. The name keeps this class out of a build without the browser profile. */
class SimulatorInBrowser {
    private static final FilterSpec FIRST_SHAPE = Geometry.lines(12_288, 6, 1);

    private static SimulatorServer server;
    private static ChromeDriver browser;

    @BeforeAll
    static void start() throws IOException {
        server = SimulatorServer.start(0);
        browser = Chromium.start();
        browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(60));
    }

    @AfterAll
    static void stop() {
        server.close();
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void open() {
        resize(1320, 1010);
        browser.get(server.uri().toString());
        awaitIdle();
    }

    /** A script error or a breach of the content security policy would show in the console. */
    @AfterEach
    void theConsoleHoldsOnlyRefusedCalls() {
        assertThat(browser.manage().logs().get("browser").getAll())
                .extracting(LogEntry::getMessage)
                .allMatch(message -> message.contains("/api - Failed to load resource"));
    }

    @Test
    void aKeyIsAbsentThenPresentAtTheEnginesBits() {
        String emptyPicture = pictureOfBits();
        ask("#lookup", "Müller");
        assertThat(text("#verdict")).isEqualTo("definitely absent");

        ask("#add", "Müller");
        assertThat(text("#keys")).isEqualTo("1");
        assertThat(text("#fill-note")).isEqualTo("6 of 12,288");

        ask("#lookup", "Müller");
        assertThat(text("#verdict")).isEqualTo("present");
        assertThat(listedBits()).containsExactly(new BitFinder(FIRST_SHAPE).bitsOf("Müller"));
        assertThat(text("#touched")).contains("6 bits in 1 cache line");
        assertThat(pictureOfBits()).isNotEqualTo(emptyPicture);

        click("#empty");
        assertThat(pictureOfBits()).isEqualTo(emptyPicture);
    }

    @Test
    void theChosenShapeReachesTheEngine() {
        click("[name=bits] [value='6144']");
        click("[name=linesPerKey] [value='3']");
        click("[name=hashes] [value='12']");
        ask("#add", "apple");
        assertThat(listedBits()).containsExactly(new BitFinder(Geometry.lines(6144, 12, 3)).bitsOf("apple"));

        click("label:has([value=classic])");
        click("[name=bits] [value='64']");
        click("[name=hashes] [value='3']");
        assertThat(text("#keys")).isEqualTo("0");
        ask("#add", "apple");
        assertThat(listedBits()).containsExactly(new BitFinder(Geometry.classic(64, 3)).bitsOf("apple"));

        click("label:has([value=line])");
        assertThat(text("#fill-note")).isEqualTo("0 of 512");
    }

    /** Also takes the picture that the manual shows. */
    @Test
    void aPourFollowsTheCurveAndLeadsToAnExplainedFalsePositive() throws IOException {
        click("[data-pour='1000']");
        click("[data-pour='1000']");
        assertThat(text("#keys")).isEqualTo("2,000");
        // The luck of so small a filter moves its rate by about 3% (one standard deviation).
        assertThat(number("#measured")).isCloseTo(100 * FIRST_SHAPE.falsePositiveRateAt(2000), withinPercentage(15));
        assertThat(number("#predicted")).isCloseTo(100 * FIRST_SHAPE.falsePositiveRateAt(2000), withinPercentage(1));
        assertThat(pixelsFromDotsToCurve()).hasSizeGreaterThan(30).last().matches(pixels -> pixels < 6);
        assertThat(text("#filter-bytes")).isEqualTo("1.5 KiB");
        assertThat(text("#set-bytes")).isEqualTo("172 KiB");

        click("#find");
        Files.write(Path.of("target", "simulator.png"), browser.getScreenshotAs(OutputType.BYTES));
        assertThat(text("#verdict")).isEqualTo("false positive");
        int[] bits = listedBits();
        List<String> suppliers = texts("#answer button.key");
        assertThat(suppliers).hasSize(6);
        for (int i = 0; i < bits.length; i++) {
            assertThat(new BitFinder(FIRST_SHAPE).bitsOf(suppliers.get(i))).contains(bits[i]);
        }

        click("#answer button.key");
        assertThat(text("#answer-key")).isEqualTo(suppliers.get(0));
        assertThat(text("#verdict")).isEqualTo("present");

        click("#log-scale");
        assertThat(pixelsFromDotsToCurve()).hasSize(41).first().matches(pixels -> pixels < 1);
    }

    @Test
    void markupInAKeyStaysText() {
        String key = "<i id=\"made\">a</i>  &amp; </script>";
        find("#key").sendKeys(key, Keys.ENTER);
        awaitIdle();
        ask("#lookup", key);

        assertThat(text("#answer-key")).isEqualTo(key);
        assertThat(texts("#answer button.key")).containsOnly(key);
        assertThat(browser.executeScript("return document.getElementById('made')"))
                .isNull();
    }

    @Test
    void aRefusalIsShownAndThenCleared() {
        ask("#add", "x".repeat(201));
        assertThat(text("#error")).contains("from 1 to 200");

        ask("#add", "apple");
        assertThat(find("#error").isDisplayed()).isFalse();
    }

    @Test
    void saysSoWhenTheServerHasStopped() throws IOException {
        try (SimulatorServer shortLived = SimulatorServer.start(0)) {
            browser.get(shortLived.uri().toString());
            awaitIdle();
        }
        ask("#add", "apple");

        assertThat(text("#error")).contains("has stopped");
    }

    @Test
    void theLargestFilterFitsANarrowWindow() {
        resize(400, 800);
        click("[name=bits] option:last-child");
        ask("#add", "x".repeat(200));

        assertThat(browser.executeScript(
                        "const page = document.documentElement;" + "return page.scrollWidth - page.clientWidth"))
                .isEqualTo(0L);
    }

    private static void resize(int width, int height) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 2, "mobile", false));
    }

    private static List<Double> pixelsFromDotsToCurve() {
        List<?> distances = (List<?>) browser.executeScript("""
                const curve = [...document.querySelector('#plot .predicted').points];
                return [...document.querySelectorAll('#plot .measured')].map((dot) =>
                    Math.min(...curve.map(({ x, y }) => Math.hypot(x - dot.cx.baseVal.value, y - dot.cy.baseVal.value))));
                """);
        return distances.stream().map(pixels -> ((Number) pixels).doubleValue()).toList();
    }

    private static String pictureOfBits() {
        return (String) browser.executeScript("return document.getElementById('bits').toDataURL()");
    }

    private static int[] listedBits() {
        return texts("#answer td:nth-child(2)").stream()
                .mapToInt(index -> Integer.parseInt(index.replace(",", "")))
                .toArray();
    }

    private static void ask(String button, String key) {
        find("#key").clear();
        find("#key").sendKeys(key);
        click(button);
    }

    private static void click(String selector) {
        find(selector).click();
        awaitIdle();
    }

    private static void awaitIdle() {
        find("body[aria-busy=false]");
    }

    private static double number(String selector) {
        return Double.parseDouble(text(selector).replace("%", ""));
    }

    private static String text(String selector) {
        return texts(selector).get(0);
    }

    private static List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(element -> element.getDomProperty("textContent"))
                .toList();
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }
}
