def odwroc(scene):
    yield f"Słowo „drzewo” od końca to „{scene.call('odwroc', 'drzewo')}”."
