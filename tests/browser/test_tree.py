from xml.etree import ElementTree

from playwright.sync_api import expect

from benchmarks.stage import settle, spot


def downloaded(page, button):
    with page.expect_download() as saving:
        page.get_by_role("button", name=button).click()
    return saving.value.path().read_text("utf-8")


def test_the_loan_tree_by_pointer_and_keys_then_my_way_and_downloads(open_page):
    page = open_page("tree")
    main, nodes = page.get_by_test_id("stMain"), page.locator("[data-tree-frame] .node")
    expect(page.locator(".node.selected")).to_contain_text("Owns house?")
    page.locator("#node-1").click()
    expect(main).to_contain_text("Node 1: 9 rows with Owns house = no")
    page.keyboard.press("Space")
    expect(nodes).to_have_count(3)
    page.keyboard.press("ArrowDown")
    expect(nodes).to_have_count(5)
    page.keyboard.press("ArrowRight")
    expect(main).to_contain_text("Node 4: 3 rows")

    assert "Owns house?" in ElementTree.fromstring(downloaded(page, "SVG")).itertext()
    assert downloaded(page, "DOT").count(" -> ") == 4
    assert "IF Owns house = no and Has job = yes THEN Approved = yes" in downloaded(page, "Rules")

    page.locator("#node-0").click()
    page.get_by_role("cell", name="Age", exact=True).click()
    expect(main).to_contain_text("Gain of Age")
    page.get_by_role("tab", name="My way").click()
    page.get_by_role("button", name="Split here").click()
    expect(main).to_contain_text("Age is asked first because you chose it")
    expect(page.get_by_role("row", name="Greedy tree")).to_be_in_viewport()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#node-0")).to_contain_text("Owns house?")


def test_a_formula_is_set_alike_ahead_of_the_page_and_by_streamlit(open_page):
    parts = """formula => [...formula.querySelectorAll(".katex-html *")].map(part => {
        const { width, height } = part.getBoundingClientRect()
        return [part.className, part.textContent, Math.round(width), Math.round(height)]
    })"""
    pages = [open_page(address) for address in ("tree", "tree?pane=steps")]
    for page in pages:
        page.evaluate("document.fonts.ready")
    ahead, usual = (page.locator(".st-key-tree-pane .katex").nth(1).evaluate(parts) for page in pages)
    assert len(ahead) > 50
    assert ahead == usual


def test_names_stay_text_in_a_nodes_working_even_without_the_express_socket(open_page):
    name, level = "<img src=x> `a` $b$ **c**", "![](y) $R&D$ \\"
    rows = "".join(f"{level if n % 2 else 'plain'},{n % 3},{'yes' if n % 2 else 'no'}\n" for n in range(12))
    page = open_page("tree?data=upload")
    upload = {"name": "odd.csv", "mimeType": "text/csv", "buffer": f"{name},z,y\n{rows}".encode()}
    page.locator("input[type=file]").set_input_files(upload)
    pane = page.locator(".algolens-sheet")
    expect(pane).to_contain_text(f"Gain of {name}")
    page.evaluate("algolensLane.socket.onmessage = null")
    page.locator("#node-1").click()
    expect(pane).to_contain_text(f"with {name} = {level}")
    expect(pane.locator("img, a, .katex-error")).to_have_count(0)


def test_a_region_selects_its_leaf_and_zoom_survives_a_new_tree(open_page):
    page = open_page("tree?data=iris&pane=boundary&max_depth=2")
    page.mouse.click(*spot(page, "Decision boundary", 6, 2.2))
    expect(page.locator(".node.selected")).to_contain_text("virginica")
    expect(page.locator(".node.on-path")).to_have_count(3)

    page.get_by_role("button", name="+", exact=True).click()
    width = page.locator("#node-1 text").first.bounding_box()["width"]
    page.get_by_role("slider", name="Maximum depth").press("ArrowRight")
    expect(page.locator("[data-tree-frame] .node")).to_have_count(9)
    settle(page)
    # Streamlit's drawing has taken the place of the one that was sent ahead.
    assert page.locator("[data-tree-frame] .stGraphVizChart svg > g").evaluate("part => part.__data__.key") != "ahead"
    assert abs(page.locator("#node-1 text").first.bounding_box()["width"] - width) < 1


def test_dragging_a_bar_moves_the_entropy(open_page):
    page = open_page("entropy")
    track = page.get_by_role("slider", name="P: count of B").locator(".track").bounding_box()
    page.mouse.move(track["x"] + 20, track["y"] + 0.7 * track["height"])
    page.mouse.down()
    page.mouse.move(track["x"] + 20, track["y"] + 0.55 * track["height"], steps=3)
    expect(page.get_by_test_id("stMain")).to_contain_text("holds 1.000 bits")
    page.mouse.up()
    settle(page)
    page.keyboard.press("ArrowDown")
    expect(page.get_by_test_id("stMain")).to_contain_text("holds 0.998 bits")
