"""All that knows about trees and patients. The rest of the engine would serve any pytest kata."""
