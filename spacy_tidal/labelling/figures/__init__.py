"""How well raters agree, how right they are, and what their labels cost."""
